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

/**
 * The events: doc (any change), grid (a new stamp), puzzle (another one is shown), cursor, slot, overlay, review,
 * busy, tab, welcome and online.
 */
export const on = (types, listener) => types.split(" ").forEach((type) => bus.addEventListener(type, () => listener()));
export const emit = (type) => bus.dispatchEvent(new Event(type));

function show(doc) {
  const stamp = JSON.stringify([doc.cells, doc.rules]);
  const moved = stamp !== store.stamp;
  Object.assign(store, { doc, stamp }, moved && { slots: findSlots(doc.cells) });
  if (moved) emit("grid");
  emit("doc");
}

/** Shows another puzzle, with its own history. */
export function load(doc, { past = [], future = [] } = {}) {
  Object.assign(store, { past, future, stamp: "" });
  lastRun = null;
  show(doc);
  emit("puzzle");
}

/** For when the word list has changed, so that nothing the solver has said still holds. */
export function restamp() {
  store.stamp = "";
  show(store.doc);
}

/** Makes `doc` the document, as one step to undo, and says whether it differs. Changes in a row with one `run` make one step. */
export function replace(doc, run = null) {
  if (JSON.stringify(doc) === JSON.stringify(store.doc)) return false;
  if (run === null || run !== lastRun) store.past = [...store.past.slice(1 - MAX_UNDO), store.doc];
  store.future = [];
  lastRun = run;
  show(doc);
  return true;
}

/** Changes the rules to what the document already implies, which is no step of its own. */
export const amend = (rules) => show({ ...store.doc, rules: { ...store.doc.rules, ...rules } });

/** Takes back the last step for good, if `run` made it. */
export function retract(run) {
  if (run === null || run !== lastRun) return;
  lastRun = null;
  show(store.past.pop());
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
