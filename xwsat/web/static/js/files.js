// Open, Save and Export.

import { post, send } from "./api.js";
import { flush, fork, savedToFile, work } from "./autosave.js";
import { staleCells } from "./board.js";
import { $, capital, complain, counted, focusGrid, make, toast, warnOf } from "./dom.js";
import { startPuzzle } from "./shelf.js";
import { hasClue } from "./slots.js";
import { on, store } from "./store.js";

// Each with what it adds to the request.
const FORMATS = [
  [".puz", "Across Lite"],
  [".ipuz", "ipuz"],
  [".jpz", "Crossword Compiler"],
  [".xd", "xd text"],
  [".cfp", "CrossFire"],
  [".exolve", "Exolve"],
  [".pdf", "a page to print", () => ({ solved: false })],
  [".pdf", "the solution", () => ({}), "-solution"],
  [".pdf", "a manuscript", () => ({ manuscript: true, contact: $("export-contact").value }), "-manuscript"],
  [".html", "a page to play"],
  [".png", "a picture", () => ({ solved: $("export-solved").checked })],
  [".svg", "a picture that scales", () => ({ solved: $("export-solved").checked })],
  [".txt", "the grid as text"],
  [".csv", "the grid for a spreadsheet"],
];

let opened = ""; // the name of the file that this puzzle was read from, in a folder that the page is not told

function stem() {
  const titled = store.doc.title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 60);
  return (work.file ?? opened).replace(/\.[^.]*$/, "") || titled || "puzzle";
}

async function open(chosen) {
  const { document: doc, whole, warnings } = await post(`open?${new URLSearchParams({ name: chosen.name })}`, chosen);
  if (!whole) delete doc.rules;
  await startPuzzle(doc);
  opened = whole ? "" : chosen.name;
  toast(`Opened ${chosen.name}. The last puzzle is under Puzzles.`);
  warnOf(warnings);
  focusGrid();
}

/** Says whether the file was written. */
async function write(name, overwrite = false) {
  const { key } = work;
  await flush();
  if (key !== work.key) return false; // it has become a copy
  const { doc } = store;
  try {
    const reply = await post(`save?overwrite=${overwrite}`, { key, revision: work.revision, name });
    if (key === work.key) savedToFile(doc, reply);
    warnOf(reply.warnings);
    return true;
  } catch (error) {
    if (error.status !== 409) throw error;
    if (error.overwrite) return confirm(`${error.message} Overwrite it?`) && write(name, true);
    if (doc !== store.doc) return write(name, overwrite); // this window's own next change came first
    await fork();
    return false;
  }
}

function askName() {
  const known = work.file ?? opened;
  $("save-name").value = work.extensions.some((each) => known.toLowerCase().endsWith(each)) ? known : `${stem()}.puz`;
  $("save-note").textContent = `In ${work.folder}. The ending chooses the format: ${work.extensions.join(" ")}`;
  $("save-error").textContent = "";
  $("save-dialog").showModal();
}

export const save = (renaming = false) => (work.file && !renaming ? write(null).catch(complain) : askName());

async function download([extension, , options = () => ({}), suffix = ""]) {
  $("export-dialog").close();
  const response = await send("POST", `export?${new URLSearchParams({ extension, ...options() })}`, store.doc);
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: stem() + suffix + extension }).click();
  URL.revokeObjectURL(href);
  warnOf(decodeURIComponent(response.headers.get("X-Warnings") ?? "").split("\n").filter(Boolean));
}

function showExport() {
  const empty = store.doc.cells.flat().filter((cell) => !cell.block && !cell.letters).length + staleCells().length;
  const unclued = store.slots.filter((slot) => !hasClue(store.doc, slot)).length;
  const gaps = [empty && counted(empty, "empty cell"), unclued && `${counted(unclued, "entry", "entries")} with no clue`].filter(Boolean);
  $("export-note").textContent = gaps.length ? `The puzzle still has ${gaps.join(" and ")}.` : "Every cell is filled, and every entry has a clue.";
  $("export-dialog").showModal();
}

$("save").onclick = (event) => {
  focusGrid();
  save(event.shiftKey);
};
$("save-form").onsubmit = async (event) => {
  event.preventDefault();
  try {
    if (await write($("save-name").value.trim())) $("save-dialog").close();
  } catch (error) {
    $("save-error").textContent = capital(error.message);
  }
};
$("export").onclick = showExport;
$("open").onclick = () => $("file").click();
$("file").onchange = async () => {
  const [chosen] = $("file").files;
  if (chosen) await open(chosen).catch(complain);
  if ($("file").files[0] === chosen) $("file").value = "";
};
const button = (format) => make("button", { onclick: () => download(format).catch(complain) }, make("b", {}, format[0]), ` ${format[1]}`);
$("formats").append(...FORMATS.map(button));
on("puzzle", () => (opened = ""));
