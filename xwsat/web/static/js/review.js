// The figures under the grid, and the list of rule breaches.

import { Latest, post } from "./api.js";
import { lay } from "./board.js";
import { moveTo } from "./cursor.js";
import { $, capital, counted, focusGrid, make, whilePointed } from "./dom.js";
import { change, emit, on, store } from "./store.js";

const DELAY_MS = 150;
const MOST_SHOWN = 200;

const latest = new Latest();
export const review = { giveaways: [], scores: {} };

function breachButton({ message, cells }) {
  const button = make("button", {}, capital(message));
  button.onclick = () => {
    const direction = cells.length > 1 && cells[0][1] === cells[1][1] ? "D" : "A";
    if (cells.length) moveTo(cells[0], { direction });
    focusGrid();
  };
  return whilePointed(button, () => lay({ pointed: cells }), () => lay({ pointed: [] }));
}

function show({ words, blocks, mean_score: mean, breaches, giveaways, scores }) {
  const figures = [counted(words, "word"), counted(blocks, "block"), `mean score ${mean?.toFixed(1) ?? "–"}`];
  $("counts").textContent = figures.join(" · ");
  $("breach-count").textContent = breaches.length || "";
  const hidden = breaches.length - MOST_SHOWN;
  const note = !breaches.length ? "The grid breaks no rule." : hidden > 0 ? `And ${hidden} more.` : "";
  $("breaches").replaceChildren(...breaches.slice(0, MOST_SHOWN).map(breachButton), make("p", {}, note));
  Object.assign(review, { giveaways, scores });
  emit("review");
}

function ask() {
  $("style").value = store.doc.style;
  latest.start(DELAY_MS, (signal) =>
    post("review", store.doc, signal).then(show, (error) => {
      if (!signal.aborted) $("breaches").replaceChildren(make("p", { className: "error" }, error.message));
    }),
  );
}

export function startReview({ styles }) {
  for (const id of ["style", "new-style"]) $(id).append(...styles.map((value) => make("option", { value }, capital(value))));
  $("style").onchange = ({ target: { value } }) => change((doc) => (doc.style = value));
  on("doc online", ask);
}
