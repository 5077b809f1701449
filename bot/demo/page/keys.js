// Makes the whole list of messages one stop for Tab. Within it, left and right
// move among a message's controls, and up and down among the messages.
const CONTROLS = "a[href], button:not([disabled])";

export class OneTabStop {
  #list;
  #stop;

  constructor(list) {
    this.#list = list;
    list.addEventListener("focusin", ({ target }) => this.#setStop(target));
    list.addEventListener("keydown", (event) => {
      const message = event.target.closest(".message");
      const controls = [...message.querySelectorAll(CONTROLS)];
      const at = controls.indexOf(event.target);
      const next = {
        ArrowLeft: controls[at - 1],
        ArrowRight: controls[at + 1],
        ArrowUp: entrance(message.previousElementSibling),
        ArrowDown: entrance(message.nextElementSibling),
      }[event.key];
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
  }

  moveTo(message) {
    this.#setStop(entrance(message));
  }

  // update is for after the messages have changed.
  update() {
    const usable = this.#stop?.isConnected && !this.#stop.disabled;
    this.#setStop(usable ? this.#stop : entrance(this.#list.lastChild));
  }

  #setStop(stop) {
    this.#stop = stop;
    for (const node of this.#list.querySelectorAll(`.message, ${CONTROLS}`)) node.tabIndex = node === stop ? 0 : -1;
  }
}

const entrance = (message) => message?.querySelector(".controls")?.querySelector(CONTROLS) ?? message;
