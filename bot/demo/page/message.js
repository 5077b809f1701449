// Builds one message, and changes it in place.
import { el, reuseChildren, setAttributes } from "./dom.js";
import { markup } from "./markup.js";
import { timeElement } from "./time.js";

const BUTTON_STYLES = [, "primary", "secondary", "success", "danger", "link"];
const PICTURE_BOX = { width: 550, height: 350 };

// viewer is { id, names, activate(node, control, item), dismiss(id) }.
export function createMessage({ ID, User, Command, Private, Time, Notified }, viewer) {
  const dismiss = Object.assign(el("button", { class: "dismiss" }, "Dismiss message"), { onclick: () => viewer.dismiss(ID) });
  const pinged = (Notified ?? []).includes(`<@${viewer.id}>`);
  return el("article", { class: "message", "data-id": ID, "data-private": Private, "data-pinged": pinged, "data-own": User === viewer.id, tabindex: -1 },
    Command && el("p", { class: "used" }, el("b", {}, viewer.names.get(User)), " used ", el("span", {}, `/${Command}`)),
    el("header", {},
      el("img", { class: "avatar", src: "/icon.svg", alt: "" }),
      el("b", {}, "Solitaire"),
      el("span", { class: "badge" }, "APP"),
      timeElement(new Date(Time), "sent"),
      el("small", { class: "edited", hidden: true }, "(edited)")),
    el("div", { class: "content" }),
    el("div", { class: "files" }),
    el("div", { class: "controls", "aria-live": "off" }),
    Private && el("p", { class: "only-you" }, "Only you can see this · ", dismiss));
}

export function updateMessage(node, message, viewer) {
  const hadFocus = node.contains(document.activeElement);
  const isPost = !viewer.names.has(message.User);
  setAttributes(node, { "data-edits": message.Edits, "data-thinking": message.Thinking });
  node.querySelector(".edited").hidden = !(isPost && message.Edits > 0);
  const content = message.Thinking ? [el("p", { class: "thinking" }, "Solitaire is thinking…")] : markup(message.Content, viewer.names);
  node.querySelector(".content").replaceChildren(...content);
  reuseChildren(node.querySelector(".files"), message.Attachments ?? [], (file) => (file.Width ? "img" : "a"), showFile);
  reuseChildren(node.querySelector(".controls"), message.Rows ?? [], () => "div", (rowNode, { Buttons, Menu }) => {
    rowNode.className = "row";
    reuseChildren(rowNode, Menu ? [Menu] : Buttons, ({ URL }) => (URL ? "a" : "button"), (control, item) => {
      showControl(control, item);
      control.onclick = item.URL ? null : () => viewer.activate(node, control, item);
    });
  });
  if (hadFocus && (!node.contains(document.activeElement) || document.activeElement.disabled)) node.focus({ preventScroll: true });
}

function showFile(node, { URL, Filename, Description, Size, Width, Height }) {
  if (Width) {
    const scale = Math.min(1, PICTURE_BOX.width / Width, PICTURE_BOX.height / Height);
    setAttributes(node, { src: URL, alt: Description || Filename, width: Math.round(Width * scale), height: Math.round(Height * scale) });
    return;
  }
  setAttributes(node, { class: "download", href: URL, download: Filename });
  node.replaceChildren(el("span", {}, Filename), el("small", {}, `${Size.toLocaleString()} bytes`));
}

// showControl shows a button, or the closed state of a menu.
function showControl(node, item) {
  const isMenu = Boolean(item.Options);
  const face = isMenu ? item.Options.find(({ Default }) => Default) ?? { Label: item.Placeholder || "Make a selection" } : item;
  setAttributes(node, {
    class: isMenu ? "select" : `button ${BUTTON_STYLES[item.Style]}`,
    "data-custom-id": item.CustomID || false,
    "data-label": face.Label,
    "aria-haspopup": isMenu && "dialog",
    disabled: item.Disabled,
    ...(item.URL && { href: !item.Disabled && item.URL, target: "_blank", rel: "noreferrer" }),
  });
  node.textContent = [face.Emoji, face.Label].filter(Boolean).join(" ");
}
