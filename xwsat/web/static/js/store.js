// The document, its history, and the events that tell the panels of a change.

import { findSlots, wordOf } from "./slots.js";

const MAX_UNDO = 500;

/**
 * `doc` is never changed in place. `stamp` stands for its cells and rules, which are all that the solver sees:
 * a result is applied only to the stamp that it was asked for.
 */
export const store = { doc: null, slots: [], stamp: "", past: [], future: [] };

const bus = new EventTarget();
let lastRun = null;

/** The events: doc (any change), grid (a new stamp), cursor, slot, overlay, review, busy, tab and online. */
export const on = (types, listener) => types.split(" ").forEach((type) => bus.addEventListener(type, () => listener()));
export const emit = (type) => bus.dispatchEvent(new Event(type));

export function show(doc) {
  const stamp = JSON.stringify([doc.cells, doc.rules]);
  const moved = stamp !== store.stamp;
  Object.assign(store, { doc, stamp }, moved && { slots: findSlots(doc.cells) });
  if (moved) emit("grid");
  emit("doc");
}

/** Makes `doc` the document, as one step to undo. Changes in a row that have the same `run` make one step. */
export function replace(doc, run = null) {
  if (JSON.stringify(doc) === JSON.stringify(store.doc)) return;
  if (run === null || run !== lastRun) store.past = [...store.past.slice(1 - MAX_UNDO), store.doc];
  store.future = [];
  lastRun = run;
  show(doc);
}

/** Lets `edit` change a copy of the document, and moves the clues with their entries. */
export function change(edit, run = null) {
  const doc = structuredClone(store.doc);
  edit(doc);
  if (JSON.stringify(doc.cells) !== JSON.stringify(store.doc.cells)) carryClues(store.doc, doc);
  replace(doc, run);
}

function travel(from, to) {
  if (!from.length) return;
  to.push(store.doc);
  lastRun = null;
  show(from.pop());
}

export const undo = () => travel(store.past, store.future);
export const redo = () => travel(store.future, store.past);

/** A clue stays with its word. If the word leaves the grid, the clue waits for it among the spare ones. */
function carryClues(before, after) {
  const slots = findSlots(after.cells);
  const byCells = new Map(slots.map((slot) => [String(slot.cells), slot]));
  after.clues = {};
  for (const old of store.slots.filter((slot) => before.clues[slot.id])) {
    const [word, same] = [wordOf(before.cells, old), byCells.get(String(old.cells))];
    if (same && (!word || word === wordOf(after.cells, same))) after.clues[same.id] = before.clues[old.id];
    else if (word) after.spare_clues[word] = before.clues[old.id];
  }
  for (const slot of slots) {
    const word = wordOf(after.cells, slot);
    if (!after.clues[slot.id] && Object.hasOwn(after.spare_clues, word)) {
      after.clues[slot.id] = after.spare_clues[word];
      delete after.spare_clues[word];
    }
  }
}
