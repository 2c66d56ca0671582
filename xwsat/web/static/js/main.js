// Loads the work, and starts the parts of the page. They hear of each other through store.js.

import "./cursor.js"; // first, so that the cursor is in the grid before anything else hears of a new one
import "./board.js";
import "./candidates.js";
import "./clues.js";
import "./survey.js";
import "./theme.js";
import { get } from "./api.js";
import { startAutosave } from "./autosave.js";
import { goToSlot } from "./cursor.js";
import { focusGrid, toast, warnOf } from "./dom.js";
import { startFiles } from "./files.js";
import { startKeys } from "./keys.js";
import { startReview } from "./review.js";
import { startSettings } from "./settings.js";
import { show, store } from "./store.js";
import { startTools } from "./tools.js";

function start(work) {
  for (const part of [startTools, startKeys, startFiles, startReview, startSettings]) part(work);
  show(startAutosave(work));
  if (store.slots.length) goToSlot(store.slots[0]);
  document.body.classList.add("ready");
  focusGrid();
  warnOf(work.warnings);
}

get("work").then(start, (error) => toast(error.message, { lasting: true, bad: true }));
