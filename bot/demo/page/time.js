// Times as Discord shows them, by the demo's clock and in the player's language.
import { el } from "./dom.js";

const TIME_STYLES = {
  t: { timeStyle: "short" },
  T: { timeStyle: "medium" },
  d: { dateStyle: "short" },
  D: { dateStyle: "long" },
  f: { dateStyle: "long", timeStyle: "short" },
  F: { dateStyle: "full", timeStyle: "short" },
  s: { dateStyle: "short", timeStyle: "short" },
  S: { dateStyle: "short", timeStyle: "medium" },
};
const UNITS = [["year", 31536000], ["month", 2592000], ["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

let skipped = 0;
let locale;

const now = () => new Date(Date.now() + skipped);

// The style "sent" is for a message's own time, and "now" for the clock.
function format(date, style) {
  if (style === "now") return now().toLocaleString(locale, { weekday: "short", hour: "numeric", minute: "numeric" });
  if (style === "sent") return format(date, date.toDateString() === now().toDateString() ? "t" : "s");
  if (style !== "R") return date.toLocaleString(locale, TIME_STYLES[style]);
  const seconds = (date - now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS.at(-1);
  return new Intl.RelativeTimeFormat(locale).format(Math.round(seconds / size), unit);
}

export const timeElement = (date, style) => el("time", { datetime: date.toISOString(), "data-style": style }, format(date, style));

export function setClock(time, language) {
  skipped = new Date(time) - Date.now();
  locale = language;
  tick();
}

function tick() {
  for (const time of document.querySelectorAll("time")) {
    const text = format(new Date(time.dateTime), time.dataset.style);
    if (time.textContent !== text) time.textContent = text;
  }
}

setInterval(tick, 15000);
