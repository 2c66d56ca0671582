// Draws the grid, with what the other panels lay over it.

import { cursor, selection } from "./cursor.js";
import { $, counted, make } from "./dom.js";
import { cellAt, sameCell, wordOf } from "./slots.js";
import { emit, on, store } from "./store.js";
import { buildRulers } from "./zoom.js";

const TIGHTNESS = [10, 6, 3, 1]; // the most letters left for each shade
const FLAGS = ["block", "void", "circled", "bar_right", "bar_below", "pencil", "locked"];

const NOTHING = {
  letters: new Map(), // that each empty cell may take
  conflict: [], // slot ids
  blamed: [],
  stale: [], // pencil letters that no longer spell a word
  pointed: [],
  preview: null, // cells to show in place of the document's, while the pointer is on something
  better: null, // likewise, the best that a running job has found
};
const overlay = { ...NOTHING };

export function lay(layers) {
  Object.assign(overlay, layers);
  emit("overlay");
}

export const preview = (cells) => lay({ preview: cells ?? null });
export const staleCells = () => overlay.stale;

let elements = [];

function build(height, width) {
  buildRulers(height, width);
  elements = Array.from({ length: height }, (_, r) =>
    Array.from({ length: width }, (_, c) => {
      const element = make("div", {}, make("span"));
      element.dataset.at = [r, c];
      element.style.gridArea = `${r + 1} / ${c + 1}`;
      return element;
    }),
  );
  $("board").replaceChildren(...elements.flat());
}

function marks() {
  const { doc, slots } = store;
  const theme = new Set(doc.rules.theme.map((each) => each.word));
  const groups = {
    themed: slots.filter((slot) => theme.has(wordOf(doc.cells, slot))).flatMap((slot) => slot.cells),
    blamed: overlay.preview ? [] : overlay.blamed,
    stale: overlay.preview ? [] : overlay.stale,
    pointed: overlay.pointed,
    cursor: [cursor.at],
  };
  if (!$("board").classList.contains("drawing")) {
    Object.assign(groups, { current: cursor.anchor ? [] : (cursor.slot?.cells ?? []), selected: selection() });
  }
  return Object.entries(groups).map(([name, where]) => [name, new Set(where.map(String))]);
}

function drawCell(element, cell, own, names, number) {
  const left = (!cell.letters && !cell.block && $("shading").checked && overlay.letters.get(element.dataset.at)) || "";
  const tightness = left && TIGHTNESS.filter((most) => [...left].length <= most).length;
  const text = cell.letters || (tightness === TIGHTNESS.length ? left : cell.choices && `[${cell.choices}]`) || "";
  const differs = cell.letters !== own?.letters || cell.block !== own?.block;
  names.push(...FLAGS.filter((flag) => cell[flag]), differs && "preview", !cell.letters && text && "hint");
  element.className = ["cell", ...names.filter(Boolean)].join(" ");
  element.dataset.number = cell.block ? "" : (number ?? "");
  if (tightness) element.dataset.tight = tightness;
  else delete element.dataset.tight;
  element.style.setProperty("--shade", cell.shade ?? "");
  element.style.setProperty("--shrink", text.length > 1 ? Math.min(0.8, 2 / text.length) : "");
  element.firstChild.textContent = text;
}

function draw() {
  const cells = overlay.preview ?? overlay.better ?? store.doc.cells;
  if (elements.length !== cells.length || elements[0].length !== cells[0].length) build(cells.length, cells[0].length);
  // A job may be trying another pattern altogether, which none of the marks belong to.
  const shape = (rows) => String(rows.map((row) => row.map((cell) => +!cell.block).join("")));
  const foreign = cells === overlay.better && shape(cells) !== shape(store.doc.cells);
  const numbers = new Map(foreign ? [] : store.slots.map((slot) => [String(slot.cells[0]), slot.number]));
  const groups = foreign ? [] : marks();
  elements.forEach((row, r) =>
    row.forEach((element, c) => {
      const names = groups.filter(([, where]) => where.has(element.dataset.at)).map(([name]) => name);
      const own = foreign ? { block: cells[r][c].block } : cellAt(store.doc.cells, [r, c]);
      drawCell(element, cells[r][c], own, names, numbers.get(element.dataset.at));
    }),
  );
  $("board").querySelectorAll(".outline").forEach((element) => element.remove());
  if (!foreign) $("board").append(...store.slots.filter((slot) => overlay.conflict.includes(slot.id)).map(outline));
  describeCursor();
}

function outline({ id, cells }) {
  const element = make("div", { className: "outline" });
  element.dataset.slot = id;
  element.style.gridArea = [...cells[0].map((n) => n + 1), ...cells.at(-1).map((n) => n + 2)].join(" / ");
  return element;
}

function describeCursor() {
  const cell = cellAt(store.doc.cells, cursor.at);
  const left = cell.letters || cell.block ? [] : [...(overlay.letters.get(String(cursor.at)) ?? "")];
  const listed = left.length <= TIGHTNESS[0] ? `: ${left.join(" ")}` : "";
  $("letters-left").textContent = left.length ? `${counted(left.length, "letter")} left here${listed}` : "";
  const place = cursor.slot?.cells.findIndex((at) => sameCell(at, cursor.at));
  const where = cursor.slot ? `${cursor.slot.name}, cell ${place + 1} of ${cursor.slot.cells.length}, ` : "";
  $("keys").ariaLabel = `Grid: ${where}${cell.block ? "block" : cell.letters || "empty"}`;
}

// One change raises several events, and needs one drawing.
let due = false;
on("doc cursor overlay", () => {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
});
// The shading stays until the next comes, which is steadier to look at.
on("grid", () => Object.assign(overlay, NOTHING, { letters: overlay.letters }));
$("shading").onchange = () => emit("overlay");
