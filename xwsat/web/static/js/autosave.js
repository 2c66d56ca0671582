// Sends every change to the server, which writes it to disk. Until that is done, the tab keeps a copy.

import { send } from "./api.js";
import { $ } from "./dom.js";
import { emit, on, store } from "./store.js";

const RETRY_MS = 1000;
const UNDO_KEPT = 30;

let work; // as the server gave it, with `revision`, `document` and `unsaved` kept up to date
let writer = crypto.randomUUID();
let sending = null;
let failed = false;

function say(state, text) {
  $("saved").dataset.state = state;
  $("saved").textContent = text;
}

function saySaved() {
  const { file, unsaved } = work;
  say("saved", !file ? "Autosaved" : unsaved ? `Autosaved, but not yet in ${file}` : `Saved in ${file}`);
}

async function sendChanges() {
  while (work.document !== store.doc) {
    const { doc: document } = store;
    if (!failed) say("saving", "Saving…");
    try {
      const response = await send("PUT", "work", { document, key: work.key, revision: work.revision, writer });
      Object.assign(work, await response.json(), { document, unsaved: true });
      if (failed) emit("online");
      failed = false;
    } catch (error) {
      failed = true;
      say("failed", `Not saved. ${error.message}`);
      if (error.status === 409) $("outdated-dialog").open || $("outdated-dialog").showModal();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  failed = false;
  saySaved();
}

/** Resolves once the server has the document. */
export function flush() {
  sending ??= sendChanges().finally(() => (sending = null));
  return sending;
}

export function savedToFile(document) {
  work.unsaved = document !== store.doc;
  saySaved();
}

/** What a reload would lose: the undo history, and changes that the server has not confirmed. */
function stash() {
  const pending = work.document === store.doc ? null : store.doc;
  const kept = { writer, revision: work.revision, pending };
  try {
    sessionStorage.setItem(work.key, JSON.stringify({ ...kept, past: store.past.slice(-UNDO_KEPT) }));
  } catch {
    sessionStorage.setItem(work.key, JSON.stringify({ ...kept, past: [] })); // the history did not fit
  }
}

/** Returns the document to start from. */
export function startAutosave(loaded) {
  work = { ...loaded };
  const kept = JSON.parse(sessionStorage.getItem(work.key));
  sessionStorage.removeItem(work.key);
  const current = kept && (kept.revision === work.revision || kept.writer === work.writer);
  if (current) {
    store.past = kept.past;
    // A write from before the reload may still be on its way, and must not look like another window's.
    writer = kept.writer;
  }
  on("doc", flush);
  addEventListener("pagehide", stash);
  addEventListener("beforeunload", (event) => failed && !$("outdated-dialog").open && event.preventDefault());
  $("outdated-dialog").onclose = () => {
    failed = false;
    location.reload();
  };
  return (current && kept.pending) || work.document;
}
