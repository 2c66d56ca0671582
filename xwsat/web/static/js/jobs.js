// The job that the user asked for: one at a time, with progress, and never applied to another grid.

import { runJob } from "./api.js";
import { lay } from "./board.js";
import { cursor, selection } from "./cursor.js";
import { $, capital, complain, focusGrid, toast, warnOf } from "./dom.js";
import { ban, takeCells, written } from "./edits.js";
import { cellAt, positions, wordOf } from "./slots.js";
import { emit, on, store } from "./store.js";

let running = null;

export const busy = () => running !== null;

function end() {
  running.controller.abort();
  clearInterval(running.clock);
  running = null;
  $("job").hidden = true;
  $("actions").hidden = false;
  lay({ better: null });
  emit("busy");
}

/** Says whether there was a job to cancel. */
export function cancelJob() {
  if (!running) return false;
  end();
  return true;
}

function showProgress() {
  const { label, progress, share, start } = running;
  const seconds = Math.floor((performance.now() - start) / 1000);
  $("job-text").textContent = `${label}${seconds ? `, ${seconds} s` : ""}${progress ? `: ${progress}` : "…"}`;
  if (share) $("job-progress").value = share;
  else $("job-progress").removeAttribute("value");
}

/**
 * Runs a job on the document. `apply` gets the cells of the result, and the last event; `none` is what to say
 * if the solver proves that there is no result.
 */
export async function startJob(name, label, { request = {}, apply = (cells) => takeCells(cells), none = "There is no fill." } = {}) {
  if (running) end();
  const job = { label, apply, controller: new AbortController(), start: performance.now() };
  running = Object.assign(job, { clock: setInterval(showProgress, 500) });
  $("job").hidden = false;
  $("actions").hidden = $("job-keep").hidden = true;
  showProgress();
  emit("busy");
  let result = {};
  try {
    await runJob(name, { document: store.doc, ...request }, job.controller.signal, (event) => {
      if (event.warning) warnOf([event.warning]);
      else if (event.progress) Object.assign(job, event);
      else if (event.better) {
        Object.assign(job, { better: event.better, progress: "looking for a better one" });
        $("job-keep").hidden = false;
        lay({ better: event.better });
      } else result = event;
      showProgress();
    });
  } catch (error) {
    if (running === job) end();
    return complain(error);
  }
  if (running !== job) return;
  end();
  if (result.status === "unfillable") toast(result.reason ? `${capital(result.reason)}.` : none);
  else if (result.status === "unknown") toast("The solver could not decide.");
  else apply(result.cells, result);
}

function keepBest() {
  const { apply, better } = running;
  end();
  apply(better, {});
}

/** Takes the cells, and says what they change. */
function refilled(cells, { optimal }, best = "") {
  const changed = store.slots.filter((slot) => wordOf(cells, slot) !== wordOf(store.doc.cells, slot)).length;
  takeCells(cells);
  toast(`${changed === 1 ? "1 entry" : `${changed || "No"} entries`} changed.${optimal ? best : ""}`);
}

const MENDING = { apply: refilled, none: "No fill has that, with the letters in ink." };

/** Makes the pencil letters agree with a word that has been written over them. */
export const mend = () => startJob("mend", "Refilling round it", MENDING);

export function banEntry(slot) {
  const word = wordOf(store.doc.cells, slot);
  ban(word);
  const none = `${word} is banned, but no other word there gives a fill.`;
  startJob("replace", `Replacing ${word}`, { ...MENDING, none, request: { slot: slot.id } });
}

export const seed = () => Math.floor(Math.random() * 2 ** 31);
export const fill = () => startJob("fill", "Filling", { request: { selection: selection() } });

const COMMANDS = {
  fill,
  another: () =>
    startJob("another", "Finding another fill", {
      request: { selection: selection(), seed: seed() },
      none: "There is no other fill.",
    }),
  improve: () =>
    startJob("improve", "Improving", {
      request: { selection: selection() },
      apply: (cells, result) => refilled(cells, result, " No fill scores better."),
    }),
  ban: () => banEntry(cursor.slot),
  "job-keep": keepBest,
  "job-cancel": cancelJob,
};

function refresh() {
  const { doc } = store;
  const scope = cursor.anchor ? selection() : positions(doc.cells);
  const pencil = written(doc, scope).some((cell) => cell.pencil);
  const empty = scope.some((at) => !cellAt(doc.cells, at).block && !cellAt(doc.cells, at).letters);
  const word = cursor.slot && wordOf(doc.cells, cursor.slot);
  $("fill").textContent = cursor.anchor ? "Fill selection" : "Fill";
  $("fill").disabled = !empty && !pencil;
  $("another").disabled = !pencil;
  $("improve").disabled = !empty && !pencil;
  $("ban").textContent = `Ban ${word || "word"}`;
  $("ban").disabled = !word || written(doc, cursor.slot.cells).every((cell) => cell.locked);
}

for (const [id, command] of Object.entries(COMMANDS)) {
  $(id).onclick = () => {
    command();
    focusGrid();
  };
}
on("doc cursor", refresh);
on("grid", () => {
  const label = running?.label;
  if (cancelJob()) toast(`${label} was cancelled, because the grid changed.`);
});
