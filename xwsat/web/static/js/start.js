// A new puzzle: empty, from the library, or designed by the solver.

import { get } from "./api.js";
import { goToSlot } from "./cursor.js";
import { $, complain, counted, make } from "./dom.js";
import { seed, startJob } from "./jobs.js";
import { findSlots, isBlank, symmetryFits } from "./slots.js";
import { change, on, replace, store } from "./store.js";
import { showTab } from "./tabs.js";
import { useBlocks } from "./tools.js";

let library = null;

function begin(drawing) {
  if (store.slots.length) goToSlot(store.slots[0]);
  useBlocks(drawing);
}

/** Another pattern for the same puzzle. */
export function takePattern(cells, fields) {
  change((doc) => Object.assign(doc, structuredClone({ cells, ...fields })));
  begin(false);
}

function startAfresh(cells, fields, drawing = false) {
  $("new-dialog").close();
  replace({ ...store.doc, title: "", notes: "", clues: {}, spare_clues: {}, cells, ...fields });
  begin(drawing);
}

const symmetryFor = (height, width) => (symmetryFits(store.doc.symmetry, height, width) ? store.doc.symmetry : "half-turn");

export function designGrid(height, width, style, take = takePattern) {
  const fields = { style, symmetry: symmetryFor(height, width) };
  const request = { document: { ...store.doc, ...fields }, size: [height, width], seed: seed() };
  startJob("design", "Designing a grid", { request, apply: (cells) => take(cells, fields) });
}

function thumbnail([name, { cells, style, symmetry }]) {
  const canvas = make("canvas", { height: cells.length, width: cells[0].length });
  const pen = canvas.getContext("2d");
  cells.forEach((row, r) =>
    row.forEach((cell, c) => {
      pen.fillStyle = cell.block ? "#1f2430" : (r + c) % 2 ? "#f4f4f4" : "#fff";
      pen.fillRect(c, r, 1, 1);
    }),
  );
  const onclick = () => startAfresh(cells, { style, symmetry });
  const slots = findSlots(cells);
  const lengths = slots.filter((slot) => slot.direction === "A").map((slot) => slot.cells.length);
  const longest = lengths.sort((a, b) => b - a).slice(0, 4);
  const title = `${name}: its longest across entries have ${longest.join(", ")} letters`;
  return make("button", { onclick, title }, canvas, counted(slots.length, "word"), make("div", {}, longest.join(" · ")));
}

async function showLibrary() {
  library ??= Object.entries((await get("library")).grids);
  $("library").replaceChildren(...library.filter(([, { style }]) => style === $("new-style").value).map(thumbnail));
}

$("welcome-draw").onclick = () => useBlocks(true);
$("welcome-theme").onclick = () => {
  showTab("theme");
  $("theme-text").focus();
};
on("grid", () => ($("welcome").hidden = !isBlank(store.doc.cells)));
$("new").onclick = $("welcome-library").onclick = () => {
  $("new-rows").value = store.doc.cells.length;
  $("new-columns").value = store.doc.cells[0].length;
  $("new-style").value = store.doc.style;
  $("new-dialog").showModal();
  showLibrary().catch(complain);
};
$("new-style").onchange = () => showLibrary().catch(complain);
$("new-form").onsubmit = (event) => {
  event.preventDefault();
  const [height, width, style] = [$("new-rows").valueAsNumber, $("new-columns").valueAsNumber, $("new-style").value];
  if (event.submitter.value === "design") {
    $("new-dialog").close();
    designGrid(height, width, style, startAfresh);
  } else {
    const cells = Array.from({ length: height }, () => Array.from({ length: width }, () => ({})));
    startAfresh(cells, { style, symmetry: symmetryFor(height, width) }, true);
  }
};
