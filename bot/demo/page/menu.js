// The open state of a select menu. A native select would send a choice at
// every arrow key, so this is a dialog.
import { byId, el } from "./dom.js";

const dialog = byId("menu");

dialog.addEventListener("click", ({ target }) => {
  if (target === dialog) dialog.close(); // the backdrop
});
dialog.addEventListener("keydown", (event) => {
  const sibling = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  if (!sibling) return;
  event.preventDefault();
  event.target.closest(".choice")?.[sibling]?.focus();
});

// chooseFrom resolves to the chosen value, or to nothing if the menu is dismissed.
export function chooseFrom({ Placeholder, Options }, opener) {
  return new Promise((resolve) => {
    dialog.onclose = () => resolve();
    byId("menu-title").textContent = Placeholder || "Make a selection";
    byId("menu-options").replaceChildren(...Options.map(({ Label, Emoji, Value, Description, Default }) => {
      const option = el("button", { class: "choice", "data-value": Value, "data-label": Label, "aria-current": String(Default) },
        el("span", {}, Emoji && `${Emoji} `, Label),
        Description && el("small", {}, Description));
      option.onclick = () => {
        resolve(Value);
        dialog.close();
      };
      return option;
    }));
    dialog.showModal();
    const { left, bottom } = opener.getBoundingClientRect();
    dialog.style.setProperty("--left", `${left}px`);
    dialog.style.setProperty("--top", `${Math.min(bottom + 4, innerHeight - dialog.offsetHeight - 8)}px`);
  });
}
