// Shows a place's messages, and scrolls only for what the player did.
import { byId } from "./dom.js";
import { OneTabStop } from "./keys.js";
import { chooseFrom } from "./menu.js";
import { createMessage, updateMessage } from "./message.js";

const DOUBLE_TAP_MS = 600;

export class Feed {
  #scroller = byId("feed");
  #list = byId("messages");
  #unread = byId("unread");
  #tabStop = new OneTabStop(this.#list);
  #shown = new Map(); // message id → { node, version }
  #dismissed = new Set();
  #scene; // whose view of which place is on show
  #pressed; // the message that the player last pressed something on
  #settling;
  #press;

  constructor(press) {
    this.#press = press;
    this.#unread.onclick = () => this.#reveal(this.#list.lastChild);
    this.#scroller.addEventListener("scroll", () => (this.#unread.hidden ||= this.#isLastInView()));
  }

  show(view, player, place) {
    const viewer = {
      id: view.Players[player - 1].ID,
      names: new Map([...view.Players, view.Channel].map(({ ID, Name }) => [ID, Name])),
      activate: (...press) => this.#activate(...press),
      dismiss: (id) => {
        this.#dismissed.add(id);
        this.#remove(id);
      },
    };
    const messages = (view.Messages ?? []).filter(({ ID }) => !this.#dismissed.has(ID));
    const newScene = this.#scene !== `${player}/${place}`;
    this.#scene = `${player}/${place}`;
    const anchor = this.#pressed?.querySelector(".controls");
    const anchorTop = anchor?.getBoundingClientRect().top;
    // A list that never shrinks cannot drag the page from under a finger.
    this.#list.style.minHeight = `${this.#list.offsetHeight}px`;

    for (const id of this.#shown.keys()) {
      if (newScene || !messages.some(({ ID }) => ID === id)) this.#remove(id);
    }
    const arrived = [];
    messages.forEach((message, i) => {
      if (!this.#shown.has(message.ID)) {
        this.#shown.set(message.ID, { node: createMessage(message, viewer) });
        this.#list.insertBefore(this.#shown.get(message.ID).node, this.#list.children[i] ?? null);
      }
      const entry = this.#shown.get(message.ID);
      const version = JSON.stringify(message);
      if (version === entry.version) return;
      if (!entry.version || entry.node.hasAttribute("data-thinking")) arrived.push(entry.node);
      entry.version = version;
      updateMessage(entry.node, message, viewer);
    });

    const own = arrived.findLast((node) => node.hasAttribute("data-own"));
    const isPlaying = this.#pressed?.isConnected || this.#list.querySelector("[data-own] .row");
    if (newScene || (arrived.length > 0 && !isPlaying)) this.#reveal(this.#list.lastChild);
    else if (own) this.#reveal(own);
    else if (anchor?.isConnected) this.#scroller.scrollTop += anchor.getBoundingClientRect().top - anchorTop;
    if (!newScene && arrived.length > 0) this.#unread.hidden = this.#isLastInView();
    this.#tabStop.update();
  }

  #remove(id) {
    this.#shown.get(id).node.remove();
    this.#shown.delete(id);
  }

  #isLastInView() {
    return (this.#list.lastChild?.offsetTop ?? 0) + 60 < this.#scroller.scrollTop + this.#scroller.clientHeight;
  }

  // A message that is too tall for the screen is shown from its top.
  #reveal(node) {
    clearTimeout(this.#settling);
    this.#pressed = node?.hasAttribute("data-own") ? node : undefined;
    this.#list.style.minHeight = "";
    this.#scroller.scrollTop = node?.offsetTop ?? 0;
    this.#unread.hidden = true;
    this.#tabStop.moveTo(node);
  }

  // Holding the buttons still can push a message's top out of view, as at a win.
  // It comes back once a second tap is no longer likely.
  #settle(node) {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      const fits = node.offsetHeight <= this.#scroller.clientHeight;
      if (node.isConnected && fits && node.offsetTop < this.#scroller.scrollTop) this.#scroller.scrollTo({ top: node.offsetTop, behavior: "smooth" });
    }, DOUBLE_TAP_MS);
  }

  async #activate(node, control, item) {
    if (control.ariaBusy) return;
    clearTimeout(this.#settling);
    const press = { Message: node.dataset.id, CustomID: item.CustomID };
    if (item.Options) {
      press.Value = await chooseFrom(item, control);
      if (!press.Value) return;
    }
    this.#pressed = node;
    control.ariaBusy = "true";
    await this.#press(press);
    control.ariaBusy = null;
    if (node === this.#pressed) this.#settle(node);
  }
}
