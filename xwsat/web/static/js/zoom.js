// The size of the board, its rulers, and keeping the cursor in view.

import { cursor } from "./cursor.js";
import { $, focusGrid, make } from "./dom.js";
import { on } from "./store.js";

const LEVELS = [0.7, 1, 1.3, 1.7, 2.2, 3];

let level = LEVELS.indexOf(1);

/** Rows and columns count from 1, as messages name them. */
export function buildRulers(height, width) {
  const marks = (count) => Array.from({ length: count }, (_, index) => make("span", {}, String(index + 1)));
  $("row-ruler").replaceChildren(...marks(height));
  $("column-ruler").replaceChildren(...marks(width));
  $("sheet").style.setProperty("--rows", height);
  $("sheet").style.setProperty("--columns", width);
}

/** Only the frame scrolls: scrollIntoView would take a phone away from the panel in use. */
function follow() {
  const frame = $("frame");
  const rulers = [$("row-ruler"), $("column-ruler")];
  const [row, column] = rulers.map((ruler, axis) => {
    [...ruler.children].forEach((mark, index) => mark.classList.toggle("here", index === cursor.at[axis]));
    return ruler.children[cursor.at[axis]]?.getBoundingClientRect();
  });
  if (!row || !column) return;
  const { top, left } = frame.getBoundingClientRect();
  const beyond = (start, end, from, to) => Math.min(0, start - from) + Math.max(0, end - to);
  frame.scrollTop += beyond(row.top, row.bottom, top + rulers[1].offsetHeight, top + frame.clientHeight);
  frame.scrollLeft += beyond(column.left, column.right, left + rulers[0].offsetWidth, left + frame.clientWidth);
}

function zoom(by) {
  level += by;
  $("sheet").style.setProperty("--zoom", LEVELS[level]);
  $("zoom-out").disabled = level === 0;
  $("zoom-in").disabled = level === LEVELS.length - 1;
  follow();
  if (matchMedia("(hover: hover)").matches) focusGrid();
}

$("zoom-out").onclick = () => zoom(-1);
$("zoom-in").onclick = () => zoom(1);
on("cursor", () => requestAnimationFrame(follow));
// A finger selects, unless it is needed for moving a board that is larger than its frame.
new ResizeObserver(() => {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = $("frame");
  $("sheet").classList.toggle("larger", scrollWidth > clientWidth || scrollHeight > clientHeight);
}).observe($("sheet"));
