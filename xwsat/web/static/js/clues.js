// The list of clues, with suggestions for the current entry.

import { get } from "./api.js";
import { cursor, goToSlot } from "./cursor.js";
import { $, complain, counted, make, setValue, toast } from "./dom.js";
import { startJob } from "./jobs.js";
import { review } from "./review.js";
import { hasClue, patternOf, wordOf } from "./slots.js";
import { change, on, store } from "./store.js";

const MOST_SUGGESTIONS = 5;

const suggestions = make("div", { className: "suggestions" });
let rows = new Map();
let listed = null; // the slots that the rows were made for
let suggested = null; // the slot that the suggestions are for

function setClue(slot, text, run = null) {
  change(({ clues }) => (text ? (clues[slot.id] = text) : delete clues[slot.id]), run);
}

function makeRow(slot) {
  const field = make("textarea", { rows: 1, ariaLabel: `Clue for ${slot.name}` });
  field.oninput = () => setClue(slot, field.value, field);
  field.onfocus = () => cursor.slot !== slot && goToSlot(slot);
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    row[event.shiftKey ? "previousSibling" : "nextSibling"]?.querySelector("textarea").focus();
  };
  const answer = make("span", { className: "answer" }, patternOf(store.doc.cells, slot));
  const row = make("div", { className: "clue" }, make("b", {}, slot.id), answer, field);
  return row;
}

async function suggest(slot) {
  suggested = slot;
  suggestions.replaceChildren();
  const word = slot && wordOf(store.doc.cells, slot);
  if (!word) return;
  rows.get(slot).append(suggestions);
  const { clues, enumeration } = await get("suggestions", { word });
  if (suggested !== slot) return;
  const buttons = clues.slice(0, MOST_SUGGESTIONS).map((clue) => {
    const text = store.doc.style === "british" ? `${clue} ${enumeration}` : clue;
    return make("button", { onclick: () => setClue(slot, text) }, text);
  });
  suggestions.replaceChildren(...(buttons.length ? buttons : [make("p", { className: "note" }, "The dictionary has no suggestion.")]));
  rows.get(slot).scrollIntoView({ block: "nearest" });
}

function refresh() {
  if ($("clues").hidden) return;
  const { doc, slots } = store;
  if (listed !== slots) {
    listed = slots;
    rows = new Map(slots.map((slot) => [slot, makeRow(slot)]));
    $("clue-list").replaceChildren(...rows.values());
  }
  for (const [slot, row] of rows) {
    setValue(row.querySelector("textarea"), doc.clues[slot.id] ?? "");
    row.classList.toggle("current", slot === cursor.slot);
    row.classList.toggle("giveaway", review.giveaways.includes(slot.id));
  }
  const clued = slots.filter((slot) => hasClue(doc, slot)).length;
  $("clue-count").textContent = `${clued} of ${counted(slots.length, "entry", "entries")} clued`;
  $("clue-all").disabled = clued === slots.length;
  if (suggested !== cursor.slot) {
    rows.get(cursor.slot)?.scrollIntoView({ block: "nearest" });
    suggest(cursor.slot).catch(complain);
  }
}

/** A clue that the user wrote in the meantime stays. */
function takeClues(_, { clues }) {
  change((doc) => store.slots.filter((slot) => !hasClue(doc, slot) && clues[slot.id]).forEach(({ id }) => (doc.clues[id] = clues[id])));
  const left = store.slots.filter((slot) => !hasClue(store.doc, slot)).length;
  toast(left ? `No clue was found for ${counted(left, "entry", "entries")}.` : "Every entry has a clue.");
}

$("clue-all").onclick = () => startJob("clues", "Writing clues", { apply: takeClues });
on("doc slot tab review", refresh);
