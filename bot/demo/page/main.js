// Joins the server, the channel and the command box.
import { byId, el, reuseChildren, setAttributes } from "./dom.js";
import { Composer } from "./composer.js";
import { Feed } from "./feed.js";
import { setClock } from "./time.js";

const STARTERS = ["help", "play", "daily", "challenge", "together"];
const OFFLINE = "Lost touch with the demo. Is it still running?";

// Who is looking, where and in which language. The address keeps it over a reload.
const seat = { player: "1", place: "server", locale: "en-GB" };
let actionsInFlight = 0;
let lastRefresh = Promise.resolve();

async function call(path, body) {
  const url = `/api/${seat.player}/${seat.place}/${path}?locale=${seat.locale}`;
  const response = await fetch(url, body && { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error(OFFLINE);
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

function showError(text) {
  byId("error").textContent = text.charAt(0).toUpperCase() + text.slice(1);
  byId("error").hidden = !text;
}

// busyWith marks the page as busy until the work's effects are on show, and
// reports whether it succeeded.
async function busyWith(work) {
  showError("");
  setAttributes(document.body, { "data-busy": ++actionsInFlight > 0 });
  const ok = await work().then(() => true, (error) => (showError(error.message), false));
  await refresh();
  setAttributes(document.body, { "data-busy": --actionsInFlight > 0 });
  return ok;
}

// Refreshes run one at a time, so that an old view never replaces a newer one.
function refresh() {
  lastRefresh = lastRefresh
    .then(async () => {
      const asked = JSON.stringify(seat);
      const view = await call("view");
      if (asked === JSON.stringify(seat)) show(view);
    })
    .catch((error) => showError(error.message));
  return lastRefresh;
}

function show(view) {
  setClock(view.Now, seat.locale);
  reuseChildren(byId("players"), view.Players, () => "button", (button, { Name }, i) => {
    const player = String(i + 1);
    setAttributes(button, { "data-player": player, "aria-label": Name, "aria-pressed": String(player === seat.player) });
    button.textContent = player;
    button.onclick = () => changeSeat({ player });
  });
  const starters = STARTERS.filter((starter) => view.Commands?.some(({ name }) => name === starter));
  reuseChildren(byId("starters"), starters, () => "button", (button, name) => {
    setAttributes(button, { class: "button", "data-command": name });
    button.textContent = `/${name}`;
  });
  byId("input").placeholder = `${view.Players[seat.player - 1].Name}: type / for commands`;
  composer.show(view, seat.locale);
  feed.show(view, seat.player, seat.place);
  setAttributes(document.body, { "data-player": seat.player, "data-ready": view.Commands?.length > 0 });
}

function changeSeat(change) {
  Object.assign(seat, change);
  history.replaceState(null, "", `#${new URLSearchParams(seat)}`);
  byId("place").value = seat.place;
  byId("locale").value = seat.locale;
  return busyWith(async () => {});
}

// seatInAddress leaves out whatever the page does not offer.
function seatInAddress() {
  const isOffered = ([name, value]) =>
    name === "player" ? /^[1-4]$/.test(value) : name in seat && [...(byId(name)?.options ?? [])].some((option) => option.value === value);
  return Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(isOffered));
}

function listen() {
  const changes = new WebSocket(`${location.origin.replace("http", "ws")}/api/changes`);
  changes.onopen = () => showError("");
  changes.onmessage = refresh;
  changes.onclose = () => {
    showError(OFFLINE);
    setTimeout(listen, 1000);
  };
}

const composer = new Composer({
  run: (command) => busyWith(() => call("command", command)),
  autocomplete: (request) => call("autocomplete", request),
  showError,
});
const feed = new Feed((press) => busyWith(() => call("press", press)));

byId("feed").addEventListener("click", ({ target }) => {
  const mention = target.closest("button[data-command]");
  if (mention) composer.begin(`/${mention.dataset.command} `);
});

for (const name of ["place", "locale"]) byId(name).onchange = ({ target }) => changeSeat({ [name]: target.value });
for (const skip of ["next-hour", "next-day"]) byId(skip).onclick = () => busyWith(() => call(skip, {}));
addEventListener("hashchange", () => changeSeat(seatInAddress()));

// Rows wrap by the font, so it comes before anything is laid out.
await Promise.all([...document.fonts].map((font) => font.load()));
changeSeat(seatInAddress());
listen();
