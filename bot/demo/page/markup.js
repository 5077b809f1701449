// Turns Discord's markup into DOM nodes. Nothing here parses HTML.
import { el } from "./dom.js";
import { timeElement } from "./time.js";

const wrap = (tag) => (match, names) => el(tag, {}, ...inline(match[1], names));
const mention = (sign, kind) => ([, id], names) => el("span", { class: "mention" }, sign + (names.get(id) ?? `unknown-${kind}`));
const link = (href, ...children) => el("a", { href, target: "_blank", rel: "noreferrer" }, ...children);

// At each position the first rule that matches wins.
const INLINE_RULES = [
  [/\\([^\p{L}\p{N}\s])/uy, ([, character]) => character],
  [/(``?)(.+?)\1(?!`)/y, ([, , code]) => el("code", {}, code)],
  [/\*\*((?:\\.|[^\\])+?)\*\*(?!\*)/y, wrap("strong")],
  [/__((?:\\.|[^\\])+?)__(?!_)/y, wrap("u")],
  [/\*(?=\S)((?:\\.|\*\*|[^\\*])+?)(?<=\S)\*(?!\*)/y, wrap("em")],
  [/\b_((?:\\.|[^\\_])+)_\b/y, wrap("em")],
  [/~~((?:\\.|[^\\])+?)~~/y, wrap("s")],
  [/<@!?(\d+)>/y, mention("@", "user")],
  [/<#(\d+)>/y, mention("#", "channel")],
  [/<\/([-_'\p{L}\p{N} ]+):\d+>/uy, ([, name]) => el("button", { class: "mention", "data-command": name }, `/${name}`)],
  [/<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>/y, ([, seconds, style = "f"]) => timeElement(new Date(seconds * 1000), style)],
  [/\[([^\]]+)\]\(<?(https?:\/\/[^\s)>]+)>?\)/y, ([, text, href]) => link(href, text)],
  [/<(https?:\/\/[^\s>]+)>/y, ([, href]) => link(href, href)],
  [/https?:\/\/[^\s<]*[^\s<.,:;"')\]]/y, ([href]) => link(href, href)],
  [/[^]/uy, ([character]) => character],
];

function inline(text, names) {
  const nodes = [];
  for (let at = 0; at < text.length; ) {
    for (const [pattern, build] of INLINE_RULES) {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (!match) continue;
      at += match[0].length;
      nodes.push(build(match, names));
      break;
    }
  }
  return nodes;
}

const LINE_RULES = [
  ["-# ", "p", "subtext"],
  ["### ", "h4"],
  ["## ", "h3"],
  ["# ", "h2"],
  ["> ", "blockquote"],
  ["- ", "p", "bullet"],
  ["* ", "p", "bullet"],
  ["", "p"],
];

function line(text, names) {
  const [prefix, tag, kind = false] = LINE_RULES.find(([prefix]) => text.startsWith(prefix));
  const node = el(tag, { class: kind }, ...inline(text.slice(prefix.length), names));
  node.normalize();
  return node;
}

// markup returns block elements; names maps user and channel ids to their names.
export function markup(content, names) {
  // Splitting leaves the code blocks at the odd positions.
  return content.split(/\n?(?<!\\)```(?:[\w+-]*\n)?([^]+?)\n?```\n?/).flatMap((part, i) => {
    if (i % 2 === 1) return el("pre", {}, el("code", {}, part));
    return part ? part.split("\n").map((text) => line(text, names)) : [];
  });
}
