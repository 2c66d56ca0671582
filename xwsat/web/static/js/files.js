// Open, Save and Export.

import { post, send } from "./api.js";
import { flush, savedToFile } from "./autosave.js";
import { goToSlot } from "./cursor.js";
import { $, complain, counted, focusGrid, make, toast, warnOf } from "./dom.js";
import { replace, store } from "./store.js";

const FORMATS = {
  ".puz": "Across Lite",
  ".ipuz": "ipuz",
  ".jpz": "Crossword Compiler",
  ".xd": "xd text",
  ".pdf": "a page to print",
  ".html": "a page to play",
  ".png": "a picture",
  ".svg": "a picture that scales",
  ".txt": "the grid as text",
  ".csv": "the grid for a spreadsheet",
};

let file = null; // the name of the file that Save writes

async function open(chosen) {
  const { document: doc, whole, warnings } = await post(`open?${new URLSearchParams({ name: chosen.name })}`, chosen);
  replace(whole ? doc : { ...doc, rules: store.doc.rules });
  if (store.slots.length) goToSlot(store.slots[0]);
  toast(`Opened ${chosen.name}. Undo brings back the last puzzle.${file ? ` Save still writes ${file}.` : ""}`);
  warnOf(warnings);
  focusGrid();
}

async function write(overwrite) {
  await flush();
  const { doc } = store;
  try {
    warnOf((await post(`save?overwrite=${overwrite}`)).warnings);
    savedToFile(doc);
  } catch (error) {
    if (error.status !== 409) complain(error);
    else if (confirm(`${error.message} Overwrite it?`)) await write(true);
  }
}

export const save = () => (file ? write(false) : showExport());

async function download(extension) {
  $("export-dialog").close();
  const query = new URLSearchParams({ extension, solved: $("export-solved").checked || !/png|svg|pdf/.test(extension) });
  const response = await send("POST", `export?${query}`, store.doc);
  const stem = file?.replace(/\.[^.]*$/, "") || store.doc.title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 60);
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: (stem || "puzzle") + extension }).click();
  URL.revokeObjectURL(href);
  warnOf(decodeURIComponent(response.headers.get("X-Warnings") ?? "").split("\n").filter(Boolean));
}

function showExport() {
  const empty = store.doc.cells.flat().filter((cell) => !cell.block && !cell.letters).length;
  const unclued = store.slots.filter((slot) => !store.doc.clues[slot.id]).length;
  const gaps = [empty && counted(empty, "empty cell"), unclued && `${counted(unclued, "entry", "entries")} with no clue`].filter(Boolean);
  $("export-note").textContent = gaps.length ? `The puzzle still has ${gaps.join(" and ")}.` : "Every cell is filled, and every entry has a clue.";
  $("export-dialog").showModal();
}

export function startFiles(work) {
  file = work.file;
  Object.assign($("save"), { hidden: !file, title: `Write ${file} (Ctrl+S)`, onclick: save });
  $("export").onclick = showExport;
  $("open").onclick = () => $("file").click();
  $("file").onchange = async () => {
    if ($("file").files.length) await open($("file").files[0]).catch(complain);
    $("file").value = "";
  };
  const button = ([extension, name]) => make("button", { onclick: () => download(extension).catch(complain) }, make("b", {}, extension), ` ${name}`);
  $("formats").append(...Object.entries(FORMATS).map(button));
}
