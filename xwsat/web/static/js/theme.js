// The theme list, and the jobs that place it.

import { Latest, post } from "./api.js";
import { $, capital, counted, make, toast } from "./dom.js";
import { takeCells } from "./edits.js";
import { startJob } from "./jobs.js";
import { isBlank, wordOf } from "./slots.js";
import { designGrid, takePattern } from "./start.js";
import { change, on, store } from "./store.js";

const DELAY_MS = 300;
const MOST_SHOWN = 300;

const latest = new Latest();
let shown = null; // the theme that the text stands for
let unread = false; // the text has changed since it was last read

/** Reads the text into the document, and says whether it could. */
async function read(signal) {
  try {
    const { theme, warnings = [] } = await post("theme", { text: $("theme-text").value }, signal);
    [shown, unread] = [JSON.stringify(theme), false];
    change(({ rules }) => (rules.theme = theme), "theme");
    say(warnings.join(" "));
    return true;
  } catch (error) {
    if (!signal?.aborted) say(error.message);
    return false;
  }
}

function say(text) {
  $("theme-error").textContent = capital(text);
  $("theme-error").hidden = !text;
}

const entries = () => new Map(store.slots.map((slot) => [wordOf(store.doc.cells, slot), slot.id]));

function refresh() {
  const { theme } = store.doc.rules;
  if (JSON.stringify(theme) !== shown) {
    shown = JSON.stringify(theme);
    const line = ({ word, weight, required }) => `${required ? "!" : ""}${word}${weight === 1 ? "" : `;${weight}`}`;
    $("theme-text").value = theme.map(line).join("\n");
  }
  const [placed, lengths] = [entries(), new Set(store.slots.map((slot) => slot.cells.length))];
  const chips = theme.slice(0, MOST_SHOWN).map(({ word }) => {
    if (placed.has(word)) return make("span", { className: "placed" }, `${placed.get(word)} ${word}`);
    const { length } = [...word];
    const unfit = lengths.has(length) ? {} : { className: "unfit", title: `The grid has no slot of ${length} letters` };
    return make("span", unfit, `${word} (${length})`);
  });
  $("theme-words").replaceChildren(...chips);
  $("theme-fit").hidden = isBlank(store.doc.cells);
}

function fit(library) {
  const apply = (cells, { optimal }) => {
    if (library) takePattern(cells, { symmetry: "half-turn" });
    else takeCells(cells);
    const [{ theme }, placed] = [store.doc.rules, entries()];
    const count = theme.filter(({ word }) => placed.has(word)).length;
    toast(`${count} of ${counted(theme.length, "theme word")} placed and locked.${optimal && count < theme.length ? " No fill does better." : ""}`);
  };
  startJob("theme", "Fitting the theme", { request: { library }, apply, none: "There is no fill with this theme." });
}

const COMMANDS = {
  "theme-fit": () => fit(false),
  "theme-library": () => fit(true),
  "theme-design": () => designGrid(store.doc.cells.length, store.doc.cells[0].length, store.doc.style),
};

for (const [id, command] of Object.entries(COMMANDS)) {
  $(id).onclick = async () => {
    latest.stop();
    if (unread && !(await read())) return;
    if (store.doc.rules.theme.length) command();
    else say("Type or paste some theme words first.");
  };
}
$("theme-text").oninput = () => {
  unread = true;
  latest.start(DELAY_MS, read);
};
on("grid", refresh);
