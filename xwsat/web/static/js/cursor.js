// Where the user is in the grid, and what is selected.

import { STEPS, cellAt, positions, sameCell } from "./slots.js";
import { emit, on, store } from "./store.js";

/** `anchor` is the far corner of the selection, if there is one. */
export const cursor = { at: [0, 0], direction: "A", anchor: null, slot: null };

const other = (direction) => (direction === "A" ? "D" : "A");

function slotAt(at, direction) {
  return store.slots.find((slot) => slot.direction === direction && slot.cells.some((each) => sameCell(each, at)));
}

export function moveTo(at, { direction = cursor.direction, anchor = null } = {}) {
  const { cells } = store.doc;
  const clamp = (value, size) => Math.max(0, Math.min(value, size - 1));
  at = [clamp(at[0], cells.length), clamp(at[1], cells[0].length)];
  const [before, slot] = [cursor.slot, slotAt(at, direction) ?? slotAt(at, other(direction)) ?? null];
  if (anchor && (sameCell(anchor, at) || !cellAt(cells, anchor))) anchor = null;
  Object.assign(cursor, { at, anchor, slot, direction: slot?.direction ?? direction });
  if (slot !== before) emit("slot");
  emit("cursor");
}

export const turn = () => moveTo(cursor.at, { direction: other(cursor.direction) });

export function step(direction, sign, selecting = false) {
  if (!selecting && direction !== cursor.direction && slotAt(cursor.at, direction)) return turn();
  const at = cursor.at.map((value, axis) => value + sign * STEPS[direction][axis]);
  moveTo(at, selecting ? { anchor: cursor.anchor ?? cursor.at } : { direction });
}

/** Moves along the entry, and says whether there was room to. */
export function advance(sign) {
  const cells = cursor.slot?.cells ?? [];
  const next = cells[cells.findIndex((at) => sameCell(at, cursor.at)) + sign];
  moveTo(next ?? cursor.at);
  return Boolean(next);
}

export const goToSlot = (slot) => moveTo(slot.cells[0], { direction: slot.direction });

export function nextSlot(sign) {
  const { slots } = store;
  if (slots.length) goToSlot(slots.at((slots.indexOf(cursor.slot) + sign) % slots.length));
}

export function selection() {
  const { at, anchor } = cursor;
  const between = (position, axis) => (position[axis] - at[axis]) * (position[axis] - anchor[axis]) <= 0;
  return anchor ? positions(store.doc.cells).filter((each) => between(each, 0) && between(each, 1)) : [];
}

/** What a command acts on: the selection, or else the entry. */
export const target = () => (cursor.anchor ? selection() : (cursor.slot?.cells ?? [cursor.at]));

/** The target, less the letters that a crossing entry has locked, unless it has no others. */
export function lockTarget() {
  if (cursor.anchor) return selection();
  const locked = (slot) => slot !== cursor.slot && slot.cells.every((at) => cellAt(store.doc.cells, at).locked);
  const held = new Set(store.slots.filter(locked).flatMap((slot) => slot.cells.map(String)));
  const own = target().filter((at) => !held.has(String(at)));
  return own.length ? own : target();
}

export const goToStart = () => (store.slots.length ? goToSlot(store.slots[0]) : moveTo([0, 0]));

on("puzzle", goToStart);
on("grid", () => moveTo(cursor.at, { anchor: cursor.anchor }));
