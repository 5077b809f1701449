export const byId = (id) => document.getElementById(id);

// el builds an element. Strings among its children become text nodes.
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  setAttributes(node, attributes);
  node.append(...children.filter(Boolean));
  return node;
}

// setAttributes removes those that are false and leaves the unchanged alone.
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const text = value === true ? "" : String(value);
    if (value === false) node.removeAttribute(name);
    else if (node.getAttribute(name) !== text) node.setAttribute(name, text);
  }
}

// reuseChildren gives parent one child per item, keeping the elements that are
// already in place, so that focus stays and pictures do not blink.
export function reuseChildren(parent, items, tagOf, update) {
  items.forEach((item, i) => {
    const old = parent.children[i];
    const node = old?.localName === tagOf(item) ? old : el(tagOf(item));
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
    update(node, item, i);
  });
  while (parent.children.length > items.length) parent.lastChild.remove();
}
