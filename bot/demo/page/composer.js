// The command box and its picker. The typed line is the only state: every
// suggestion is just the line that picking it would leave.
import { byId, el, setAttributes } from "./dom.js";
import { chosen, fixedChoices, localised, matching, offered, parse, runnable, toOptions } from "./commandline.js";

export class Composer {
  #form = byId("composer");
  #input = byId("input");
  #picker = byId("picker");
  #list = byId("suggestions");
  #actions;
  #view;
  #commands = [];
  #suggestions = [];
  #active = -1;
  #turn = 0; // rises whenever a pending autocomplete answer goes out of date

  // actions are { run, autocomplete, showError }.
  constructor(actions) {
    this.#actions = actions;
    this.#input.addEventListener("input", () => this.#suggest());
    this.#input.addEventListener("click", () => this.#suggest());
    this.#input.addEventListener("keydown", (event) => this.#onKey(event));
    byId("slash").addEventListener("click", () => (this.#picker.hidden ? this.begin("/") : this.#close()));
    // A slash typed anywhere lands in the box.
    document.addEventListener("keydown", ({ key }) => key === "/" && this.#input.focus());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    // Focus stays in the box, so that a phone's keyboard does not come and go.
    this.#form.addEventListener("mousedown", (event) => {
      if (event.target !== this.#input) event.preventDefault();
    });
    this.#form.addEventListener("focusout", ({ relatedTarget }) => {
      if (!this.#form.contains(relatedTarget)) this.#close();
    });
  }

  show(view, locale) {
    this.#view = view;
    this.#commands = runnable((view.Commands ?? []).map((command) => localised(command, locale)));
  }

  begin(line) {
    this.#input.value = line;
    this.#input.focus();
    this.#input.scrollLeft = this.#input.scrollWidth;
    this.#suggest();
  }

  #onKey(event) {
    const count = this.#suggestions.length;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const completing = event.key === "Tab" && !event.shiftKey && this.#input.value && count > 0;
    if (event.isComposing) return;
    if (event.key === "Escape") this.#close();
    else if (step && count === 0) this.#suggest();
    else if (step) this.#highlight(this.#active < 0 && step < 0 ? count - 1 : (this.#active + step + count) % count);
    else if (completing) this.begin(this.#suggestions[Math.max(0, this.#active)].line);
    else return;
    event.preventDefault();
  }

  async #submit() {
    const line = this.#input.value;
    const { command, fields, stray } = parse(line, this.#commands);
    const pick = this.#suggestions[command ? this.#active : Math.max(0, this.#active)];
    if (pick) return this.begin(pick.line);
    if (!line.trim()) return this.begin("/");
    this.#close();
    if (!command) return this.#actions.showError("This player has no such command here. Type / to see them all.");
    if (stray) return this.#actions.showError(`/${command.name} has no option for “${stray}”.`);
    this.#input.value = "";
    const ok = await this.#actions.run({ Command: command.id, Options: toOptions(fields, this.#view) });
    if (!ok) this.#input.value ||= line;
  }

  async #suggest() {
    const turn = ++this.#turn;
    const line = this.#input.value;
    const { words, command, fields } = parse(line, this.#commands);
    this.#actions.showError("");
    if (!command) {
      const position = ({ name, id }) => `${name} ${id}`.indexOf(words.toLowerCase());
      const found = this.#commands.filter((c) => position(c) >= 0).sort((a, b) => position(a) - position(b));
      return this.#open(found.length ? "Commands" : "No command matches",
        found.map(({ name, description }) => ({ label: `/${name}`, detail: description, line: `/${name} ` })));
    }

    const unused = command.options
      .filter((option) => !fields.some((field) => field.option === option))
      .map(({ name, description }) => ({ label: name, detail: description, line: `${line.trimEnd()} ${name}:` }));
    const field = fields.at(-1);
    if (!field || (chosen(field, this.#view) && line.endsWith(" "))) {
      return this.#open(`/${command.name} · ${command.description}`, unused);
    }

    const { option, text, start } = field;
    const open = (choices) => this.#open(`${option.name} · ${option.description}`,
      choices.map((choice) => ({ label: choice.name, line: `${line.padEnd(start).slice(0, start)}${choice.text} ` })), unused);
    if (!option.autocomplete) return open(matching(fixedChoices(option, this.#view) ?? [], text));
    this.#highlight(-1);
    try {
      const Focused = { Name: option.id, Value: text.trimStart() };
      const choices = await this.#actions.autocomplete({ Command: command.id, Options: toOptions(fields.slice(0, -1), this.#view), Focused });
      if (turn === this.#turn) open((choices ?? []).map(offered));
    } catch (error) {
      if (turn === this.#turn) this.#open(`Loading options failed: ${error.message}`, []);
    }
  }

  #open(title, suggestions, chips = []) {
    const pickable = (node, line) => Object.assign(node, { onclick: () => this.begin(line) });
    this.#suggestions = suggestions;
    byId("picker-title").textContent = title;
    this.#list.replaceChildren(...suggestions.map(({ label, detail, line }, i) => pickable(
      el("div", { id: `suggestion-${i}`, class: "choice", role: "option", "data-label": label }, el("span", {}, label), detail && el("small", {}, detail)),
      line)));
    byId("option-chips").replaceChildren(...chips.map(({ label, line }) => pickable(
      el("button", { type: "button", "data-label": label }, `+ ${label}`),
      line)));
    this.#picker.hidden = false;
    this.#input.ariaExpanded = String(suggestions.length > 0);
    this.#highlight(-1);
  }

  #close() {
    this.#turn++;
    this.#suggestions = [];
    this.#picker.hidden = true;
    this.#input.ariaExpanded = "false";
    this.#highlight(-1);
  }

  #highlight(index) {
    this.#active = index;
    [...this.#list.children].forEach((node, i) => (node.ariaSelected = String(i === index)));
    this.#list.children[index]?.scrollIntoView({ block: "nearest" });
    setAttributes(this.#input, { "aria-activedescendant": index >= 0 && `suggestion-${index}` });
  }
}
