// The tabs beside the grid.

import { $ } from "./dom.js";
import { emit } from "./store.js";

const tabs = [...document.querySelectorAll("[role=tab]")];

export function showTab(id) {
  if (!$(id).hidden) return;
  for (const tab of tabs) {
    const panel = $(tab.getAttribute("aria-controls"));
    tab.ariaSelected = panel.id === id;
    panel.hidden = panel.id !== id;
  }
  emit("tab");
}

for (const tab of tabs) tab.onclick = () => showTab(tab.getAttribute("aria-controls"));
