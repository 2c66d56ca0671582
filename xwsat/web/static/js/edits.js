// The changes that the user makes to cells. None of them alters a locked letter.

import { counted, toast } from "./dom.js";
import { BARS, STEPS, cellAt, describe, images, isInk, sameCell } from "./slots.js";
import { change, store } from "./store.js";

/** A cell has only the keys that are set, as the server sends it. */
function set(cell, fields) {
  for (const [key, value] of Object.entries(fields)) {
    if (value) cell[key] = value;
    else delete cell[key];
  }
}

const cellsOf = (doc, where) => where.map((at) => cellAt(doc.cells, at));

function refuse() {
  toast("That letter is locked. Unlock it first (Ctrl+L).");
  return false;
}

/** Writes each [position, letters] in ink, or erases it for "". Says whether the locks allowed all of it. */
export function write(pairs, run = null, picked = () => false) {
  const clashes = ([at, letters]) => cellAt(store.doc.cells, at).locked && cellAt(store.doc.cells, at).letters !== letters;
  if (pairs.some(clashes)) return refuse();
  change((doc) => {
    for (const [at, letters] of pairs) {
      if (!cellAt(doc.cells, at).block) set(cellAt(doc.cells, at), { letters, pencil: false, choices: "", picked: picked(at) });
    }
  }, run);
  return true;
}

/** Writes a word from the list. Letters typed beforehand stay typed, unless it replaces a word that was. */
export function pick(slot, word, run) {
  const pairs = spread(slot, word);
  const before = (at) => cellAt(store.doc.cells, at);
  const typed = (at) => isInk(before(at)) && !before(at).picked;
  const replaces = pairs.some(([at, letters]) => typed(at) && before(at).letters !== letters);
  return write(pairs, run, (at) => replaces || !typed(at));
}

/** Each cell of the slot with its share of the word. A rebus keeps its width. */
export function spread(slot, word) {
  const letters = [...word];
  const width = (at) => [...(cellAt(store.doc.cells, at).letters ?? " ")].length;
  const plain = letters.length === slot.cells.length;
  return slot.cells.map((at) => [at, letters.splice(0, plain ? 1 : width(at)).join("")]);
}

export function erase(where, keep = () => false) {
  const loose = where.filter((at) => !cellAt(store.doc.cells, at).locked && !keep(cellAt(store.doc.cells, at)));
  write(loose.map((at) => [at, ""]));
}

export function setBlocks(where, block, run = null) {
  const all = where.flatMap((at) => images(store.doc, at));
  if (cellsOf(store.doc, all).some((cell) => cell.locked)) return refuse();
  const unseen = all.filter((at) => block && isInk(cellAt(store.doc.cells, at)) && !where.some((each) => sameCell(each, at)));
  if (unseen.length) {
    const more = unseen.length > 1 ? `, and ${counted(unseen.length - 1, "more letter")}` : "";
    toast(`The symmetric block took the ${cellAt(store.doc.cells, unseen[0]).letters} at ${describe(unseen[0])}${more}. Undo brings it back.`);
  }
  change((doc) => {
    for (const [r, c] of all) {
      if (block !== Boolean(doc.cells[r][c].block)) doc.cells[r][c] = block ? { block } : {};
    }
  }, run);
  return true;
}

/** A bar lies between two cells, so its image lies between theirs. */
export function toggleBar(at, direction) {
  const next = at.map((value, axis) => value + STEPS[direction][axis]);
  if (!cellAt(store.doc.cells, next)) return;
  const bar = !cellAt(store.doc.cells, at)[BARS[direction]];
  change((doc) => {
    const beyond = images(doc, next);
    images(doc, at).forEach(([r, c], index) => {
      const [row, column] = beyond[index];
      set(doc.cells[Math.min(r, row)][Math.min(c, column)], { [BARS[r === row ? "A" : "D"]]: bar });
    });
  });
}

export function toggleCircles(where) {
  change((doc) => {
    const white = cellsOf(doc, where).filter((cell) => !cell.block);
    const circled = !white.every((cell) => cell.circled);
    white.forEach((cell) => set(cell, { circled }));
  });
}

export const written = (doc, where) => cellsOf(doc, where).filter((cell) => cell.letters);
export const allLocked = (cells) => cells.length > 0 && cells.every((cell) => cell.locked);

export function toggleLock(where) {
  const locked = !allLocked(written(store.doc, where));
  change((doc) => written(doc, where).forEach((cell) => set(cell, { locked, pencil: false })));
}

export function toPencil(where) {
  change((doc) => written(doc, where).forEach((cell) => set(cell, { pencil: !cell.locked, picked: false })));
}

/** Takes a grid that the solver sent, with the pencil of `picked` in ink. */
export function takeCells(cells, { picked = [], run = null } = {}) {
  change((doc) => {
    doc.cells = structuredClone(cells);
    cellsOf(doc, picked).forEach((cell) => cell.pencil && set(cell, { pencil: false, picked: true }));
  }, run);
}

export function ban(words, run = null) {
  change(({ rules }) => (rules.banned = [...new Set([...rules.banned, ...words])].sort()), run);
}
