// Reads a typed line such as "/play game:assembly" against the registered commands.

const SUBCOMMAND = 1, GROUP = 2, BOOLEAN = 5, USER = 6, CHANNEL = 7;

// localised words a command, option or choice in a language. Its id is the name that the bot knows.
export function localised(item, locale) {
  return {
    ...item,
    id: item.name,
    name: item.name_localizations?.[locale] ?? item.name,
    description: item.description_localizations?.[locale] ?? item.description,
    options: (item.options ?? []).map((option) => localised(option, locale)),
    choices: item.choices?.map((choice) => localised(choice, locale)),
  };
}

// runnable flattens subcommands into commands with names such as "server timezone".
export function runnable(commands) {
  return commands.flatMap((command) =>
    [SUBCOMMAND, GROUP].includes(command.options[0]?.type)
      ? runnable(command.options).map((part) => ({ ...part, id: `${command.id} ${part.id}`, name: `${command.name} ${part.name}` }))
      : command);
}

// parse returns the command, if the line names one, and its fields in order:
// { option, text, start }, where start is the text's position in the line.
// Words before the first "name:" belong to the first option that is not named.
export function parse(line, commands) {
  const words = line.replace(/^\s*\/?/, "");
  const typedName = ({ name, id }) => [name, id].find((text) => `${words} `.toLowerCase().startsWith(`${text} `));
  const command = commands.find(typedName);
  if (!command) return { words, fields: [] };

  const fields = [{ start: line.length - words.length + typedName(command).length + 1 }];
  for (const match of line.matchAll(/(?<=\s)([^\s:]+):/g)) {
    const option = command.options.find(({ name, id }) => [name, id].includes(match[1].toLowerCase()));
    if (!option) continue;
    fields.at(-1).end = match.index;
    fields.push({ option, start: match.index + match[0].length });
  }
  for (const field of fields) field.text = line.slice(field.start, field.end);

  const unnamed = command.options.find((option) => !fields.some((field) => field.option === option));
  const stray = unnamed ? "" : fields[0].text.trim();
  if (unnamed && (fields[0].text.trim() || (unnamed.required && fields.length === 1))) fields[0].option = unnamed;
  else fields.shift();
  return { words, command, fields, stray };
}

// fixedChoices lists an option's possible values as { name, text, value }, where
// text is what to type, or returns nothing if any text will do.
export function fixedChoices(option, view) {
  const named = (sign) => ({ ID, Name }) => ({ name: sign + Name, text: sign + Name, value: ID });
  switch (option.type) {
    case BOOLEAN:
      return [{ name: "True", text: "true", value: "true" }, { name: "False", text: "false", value: "false" }];
    case USER:
      return view.Players.map(named("@"));
    case CHANNEL:
      return [view.Channel].map(named("#"));
    default:
      return option.choices?.map(offered);
  }
}

export const offered = ({ name, value }) => ({ name, text: String(value), value: String(value) });

const plain = (text) => text.trim().replace(/^[@#]/, "").toLowerCase();

export const matching = (choices, text) => choices.filter((choice) => plain(`${choice.name} ${choice.text}`).includes(plain(text)));

export const chosen = ({ option, text }, view) => fixedChoices(option, view)?.find((choice) => [choice.text, choice.name].map(plain).includes(plain(text)));

// toOptions gives the filled fields in the form that the server takes.
export function toOptions(fields, view) {
  return fields
    .filter(({ text }) => text.trim())
    .map((field) => ({ Name: field.option.id, Value: chosen(field, view)?.value ?? field.text.trim() }));
}
