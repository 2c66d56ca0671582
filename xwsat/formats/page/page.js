"use strict";

const byId = (id) => document.getElementById(id);
const puzzle = JSON.parse(byId("puzzle").textContent);
const { cells, slots, width } = puzzle;
const height = cells.length / width;
const whites = cells.filter((cell) => !cell.block);
const alphabet = new Set(whites.flatMap((cell) => [...(cell.solution ?? "")]));
const keys = byId("keys");

const STORE = `xwsat:1:${puzzle.id}`;
const PLACE = `${STORE}:place`;
const MAX_REBUS = Math.max(10, ...whites.map((cell) => cell.solution?.length ?? 0));
const NAMES = { A: "Across", D: "Down" };
const OTHER = { A: "D", D: "A" };
const FORWARD = puzzle.rightToLeft ? -1 : 1;
const ARROWS = { ArrowLeft: [0, -FORWARD], ArrowRight: [0, FORWARD], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
// How a letter is written where the solution has that form: Turkish, German, and Hebrew without final letters.
const FORMS = { i: "İ", ß: "ẞ", "\u05da": "\u05db", "\u05dd": "\u05de", "\u05df": "\u05e0", "\u05e3": "\u05e4", "\u05e5": "\u05e6" };
// The printed sheet of page.css, in points, on the smaller of A4 and Letter. A grid of more columns has the whole width.
const PRINT = { height: 640, across: 205, grid: 305, cell: 45, columns: 17, sizes: [10, 9.5, 9, 8.5, 8, 7.5, 7] };
// Phone keyboards name no keys, so typing is read from the input's value. This gives Backspace something to delete.
const PADDING = " ";

let cursor;
let direction = "A";
let rebus = false;
let atEnd = false; // the last thing done was to type in an entry's last cell
let rewind = null; // takes back what the keyboard has typed of the text that it is still composing

const currentSlot = () => cursor.slots[direction];
const currentCells = () => currentSlot()?.cells ?? [cursor];

// Building

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function isDark(shade) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(shade.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 110;
}

function buildCell(cell, index) {
  Object.assign(cell, { row: Math.floor(index / width), column: index % width, slots: {}, text: "", mark: "" });
  const element = (cell.element = add(byId("grid"), "div", "cell"));
  const { block, circled, barRight, barBelow, shade } = cell;
  const looks = { block, circled, void: cell.void, "bar-right": barRight, "bar-below": barBelow };
  for (const [name, on] of Object.entries(looks)) element.classList.toggle(name, Boolean(on));
  if (shade) {
    element.style.setProperty("--shade", shade);
    element.classList.toggle("dark", isDark(shade));
  }
  if (block) return;
  cell.number = add(element, "span", "number");
  cell.letters = add(element, "span", "letters");
  onClick(element, () => select(cell, cell === cursor && cell.chosen ? OTHER[direction] : direction));
}

function buildSlot(slot) {
  slot.cells = slot.cells.map((index) => cells[index]);
  for (const cell of slot.cells) cell.slots[slot.direction] = slot;
  slot.cells[0].number.textContent = slot.number;
  slot.element = add(byId(`clues-${slot.direction}`), "li");
  add(slot.element, "b", "", slot.number);
  add(slot.element, "span", "", slot.clue || "(no clue)").dir = "auto";
  onClick(slot.element, () => enter(slot));
}

// An action that leaves the typing with the grid, so that a phone's keyboard stays up.
function onClick(element, action) {
  element.addEventListener("mousedown", (event) => event.preventDefault());
  element.addEventListener("click", () => {
    action();
    resume();
  });
}

// Moving

function select(cell, wanted = direction) {
  direction = cell.slots[wanted] || !cell.slots[OTHER[wanted]] ? wanted : OTHER[wanted];
  if (cell !== cursor) rebus = false;
  cursor = cell;
  atEnd = false;
  cell.chosen = true;
}

function enter(slot) {
  select(slot.cells.find((cell) => !cell.text) ?? slot.cells[0], slot.direction);
}

function jump(step) {
  if (slots.length) enter(slots.at((slots.indexOf(currentSlot()) + step) % slots.length));
}

function stepInSlot(step) {
  const run = currentCells();
  select(run[run.indexOf(cursor) + step] ?? cursor);
}

function arrow([down, right]) {
  const wanted = down ? "D" : "A";
  if (direction !== wanted && cursor.slots[wanted]) return select(cursor, wanted);
  let { row, column } = cursor;
  while ((row += down) >= 0 && row < height && (column += right) >= 0 && column < width) {
    const cell = cells[row * width + column];
    if (!cell.block) return select(cell, wanted);
  }
}

// Typing

function write(cell, text, mark = "") {
  atEnd = false;
  if (cell.mark !== "revealed") Object.assign(cell, { text, mark });
}

// An accent is kept only where the solution has that letter, as in the grid's own spelling.
function fold(character) {
  const upper = character.toUpperCase();
  const form = [character, FORMS[character], upper].find((each) => alphabet.has(each));
  if (form) return form;
  if (/[\u02b0-\u02ff]/.test(character)) return ""; // a dead key's accent, which Unicode counts as a letter
  const latin = /\p{Script=Latin}|\p{Script=Greek}/u.test(upper);
  return (latin ? upper.normalize("NFD").replace(/\p{M}/gu, "") : upper).replace(/[^\p{L}\p{M}\p{N}]/gu, "");
}

function type(character) {
  if (character === " ") return select(cursor, OTHER[direction]);
  for (const letter of fold(character)) {
    if (atEnd) return;
    const last = cursor === currentCells().at(-1);
    write(cursor, rebus ? (cursor.text + letter).slice(0, MAX_REBUS) : letter);
    if (!rebus) stepInSlot(1);
    atEnd = last && !rebus;
  }
}

function erase() {
  if (rebus) return write(cursor, [...cursor.text].slice(0, -1).join(""));
  if (!cursor.text || cursor.mark === "revealed") stepInSlot(-1);
  write(cursor, "");
}

function toggleRebus() {
  const last = cursor === currentCells().at(-1);
  rebus = !rebus;
  if (!rebus) stepInSlot(1);
  atEnd = last && !rebus;
}

function resetKeys() {
  keys.value = PADDING;
  rewind = null;
}

function checkpoint() {
  const [place, contents] = [[cursor, direction, rebus, atEnd], whites.map(({ text, mark }) => ({ text, mark }))];
  return () => {
    [cursor, direction, rebus, atEnd] = place;
    whites.forEach((cell, index) => Object.assign(cell, contents[index]));
  };
}

// A keyboard that is composing revises its text, as when ^ becomes ê, so each version is typed afresh.
function onInput(event) {
  (rewind ??= checkpoint())();
  if (keys.value) [...keys.value.replace(PADDING, "").normalize()].forEach(type);
  else erase();
  if (!event.isComposing) resetKeys();
  update();
}

// The cursor stays lit wherever the focus is, so typing must reach it.
function onStrayKey(event) {
  if (event.target === keys || event.ctrlKey || event.metaKey || event.altKey) return;
  const typing = /^(\S|Backspace|Delete|Dead|Process)$/u.test(event.key);
  if (!typing && !(event.key in ARROWS && !event.target.closest("#tools, ol"))) return;
  resume();
  onKey(event);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const step = event.shiftKey ? -1 : 1;
  const actions = {
    Tab: () => jump(step),
    Enter: () => (rebus ? toggleRebus() : jump(step)),
    Backspace: erase,
    Delete: () => write(cursor, ""),
    Home: () => select(currentCells()[0]),
    End: () => select(currentCells().at(-1)),
    Insert: toggleRebus,
    Escape: () => (rebus ? (rebus = false) : document.querySelector("#tools > :not([hidden]) > summary, #rebus").focus()),
  };
  if (event.key in ARROWS) arrow(ARROWS[event.key]);
  else if (event.key in actions) actions[event.key]();
  else return;
  event.preventDefault();
  update();
}

// Checking

let notice = "";

function scope(name) {
  return { cell: [cursor], slot: currentCells(), grid: whites }[name].filter((cell) => cell.solution);
}

function check(name) {
  const tried = scope(name).filter((cell) => cell.text);
  const wrong = tried.filter((cell) => cell.text !== cell.solution);
  for (const cell of wrong) cell.mark = "wrong";
  if (!tried.length) notice = "Nothing to check yet.";
  else notice = wrong.length ? `${wrong.length} wrong ${wrong.length > 1 ? "letters" : "letter"}.` : "No mistakes there.";
}

function reveal(name) {
  if (name === "grid" && !confirm("Reveal the whole puzzle?")) return;
  for (const cell of scope(name)) {
    if (cell.text !== cell.solution) write(cell, cell.solution, "revealed");
  }
}

function clear() {
  if (!confirm("Clear every letter and start again?")) return;
  for (const cell of whites) Object.assign(cell, { text: "", mark: "" });
}

// Showing and keeping

function save() {
  try {
    localStorage.setItem(STORE, JSON.stringify(whites.map((cell) => [cell.text, cell.mark])));
    localStorage.setItem(PLACE, JSON.stringify([whites.indexOf(cursor), direction]));
  } catch {
    notice ||= "This browser is not keeping your progress.";
  }
}

function stored(name) {
  try {
    return [...JSON.parse(localStorage.getItem(name))];
  } catch {
    return []; // Nothing is stored, or storage is off, which `save` reports.
  }
}

function load() {
  stored(STORE).forEach(([text, mark], index) => Object.assign(whites[index], { text: String(text), mark }));
}

function drawStatus() {
  const full = whites.every((cell) => cell.text);
  const solved = whites.every((cell) => cell.text === cell.solution);
  const mistaken = whites.some((cell) => cell.solution && cell.text !== cell.solution);
  const helped = whites.some((cell) => cell.mark === "revealed");
  if (solved) notice = helped ? "Finished, with some letters revealed." : "Solved. Well done!";
  else if (full) notice ||= mistaken ? "The grid is full, but not all of it is right." : "The grid is full.";
  document.body.classList.toggle("solved", solved);
  byId("status").textContent = notice;
  notice = "";
}

function drawClues(slot) {
  const crossing = cursor.slots[OTHER[direction]];
  for (const each of slots) {
    const { element } = each;
    const was = element.className;
    element.classList.toggle("current", each === slot);
    element.classList.toggle("crossing", each === crossing);
    element.classList.toggle("filled", each.cells.every((cell) => cell.text));
    // Only the list scrolls: scrollIntoView would take a phone away from the grid.
    const list = element.parentElement;
    if ((each === slot || each === crossing) && element.className !== was) {
      const lowest = element.offsetTop + element.offsetHeight - list.clientHeight;
      list.scrollTop = Math.min(element.offsetTop, Math.max(list.scrollTop, lowest));
    }
  }
  const [name, text] = byId("clue").children;
  const label = slot ? `${slot.number} ${NAMES[direction]}` : "";
  if (name.textContent !== label) {
    name.textContent = label;
    text.textContent = slot?.element.lastChild.textContent ?? "";
  }
}

function draw() {
  const slot = currentSlot();
  for (const cell of whites) {
    const { classList, style } = cell.element;
    if (cell.letters.textContent !== cell.text) {
      cell.letters.textContent = cell.text;
      style.setProperty("--length", cell.text.length || 1);
    }
    classList.toggle("cursor", cell === cursor);
    classList.toggle("in-word", Boolean(slot) && cell.slots[direction] === slot);
    for (const mark of ["wrong", "revealed"]) classList.toggle(mark, cell.mark === mark);
  }
  drawClues(slot);
  drawStatus();
  byId("rebus").setAttribute("aria-pressed", rebus);
  const run = currentCells();
  const content = [cursor.text || "empty", cursor.mark].join(" ").trim();
  keys.setAttribute("aria-label", `Letter ${run.indexOf(cursor) + 1} of ${run.length}, ${content}`);
  keys.style.top = `${(100 * (cursor.row + 0.5)) / height}%`;
  keys.style.insetInlineStart = `${(100 * (cursor.column + 0.5)) / width}%`;
}

const showCursor = () => cursor.element.scrollIntoView({ block: "nearest", inline: "nearest" });

function update() {
  save();
  draw();
  if (document.activeElement === keys) showCursor();
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

function resume() {
  closeMenus(null);
  keys.focus({ preventScroll: true });
  resetKeys();
  update();
}

// The largest type, in points, in which the lists should fit beside and under the grid on one sheet.
function printSize() {
  const fits = (size, list, columnWidth, room) => {
    const perLine = columnWidth / (0.56 * size) - 4;
    const lines = slots.filter((slot) => slot.direction === list).map((slot) => Math.max(1, Math.ceil(slot.clue.length / perLine)));
    return lines.reduce((sum, count) => sum + count * 1.2 + 0.2, 0) * size <= room;
  };
  const room = PRINT.height - (puzzle.notes ? 20 + puzzle.notes.length / 6 : 0);
  const under = room - Math.min(PRINT.grid / width, PRINT.cell) * height;
  return PRINT.sizes.find((size) => fits(size, "A", PRINT.across, room) && fits(size, "D", PRINT.grid / 2, 2 * under)) ?? PRINT.sizes.at(-1);
}

function start() {
  document.documentElement.style.setProperty("--columns", width);
  document.documentElement.style.setProperty("--rows", height);
  document.documentElement.style.setProperty("--print-size", `${width > PRINT.columns ? 9 : printSize()}pt`);
  document.body.classList.toggle("large", width > PRINT.columns);
  if (puzzle.rightToLeft) for (const id of ["frame", "across", "down"]) byId(id).dir = "rtl";
  byId("byline").textContent = puzzle.byline;
  byId("notes").textContent = puzzle.notes;
  cells.forEach(buildCell);
  slots.forEach(buildSlot);
  if (!whites.length) return;

  for (const [id, action] of Object.entries({ check, reveal })) {
    byId(id).hidden = !alphabet.size;
    for (const button of byId(id).querySelectorAll("button")) onClick(button, () => action(button.dataset.scope));
  }
  onClick(byId("rebus"), toggleRebus);
  onClick(byId("clear"), clear);
  onClick(byId("previous"), () => jump(-1));
  onClick(byId("next"), () => jump(1));
  onClick(byId("clue"), () => select(cursor, OTHER[direction]));
  keys.addEventListener("keydown", onKey);
  keys.addEventListener("input", onInput);
  keys.addEventListener("compositionend", onInput);
  document.addEventListener("keydown", onStrayKey);
  for (const block of cells.filter((cell) => cell.block)) onClick(block.element, () => {});
  byId("tools").addEventListener("keydown", (event) => event.key === "Escape" && resume());
  for (const name of ["focusin", "pointerdown"]) document.addEventListener(name, (event) => closeMenus(event.target));
  // Another tab with the same puzzle would otherwise overwrite what was typed there.
  addEventListener("storage", (event) => {
    if (event.key !== STORE) return;
    load();
    draw();
  });

  load();
  const [index, wanted] = stored(PLACE);
  const resumed = whites[index] && wanted in NAMES;
  if (resumed) select(whites[index], wanted);
  else if (slots.length) enter(slots[0]);
  else select(whites[0]);
  cursor.chosen = false; // the first click on it shows its clue, and does not turn
  resetKeys();
  draw();
  history.scrollRestoration = "manual";
  if (resumed) showCursor();
  if (matchMedia("(hover: hover)").matches) keys.focus({ preventScroll: true });
}

start();
