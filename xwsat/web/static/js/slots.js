// The geometry of a grid: slots, numbered as puzzle/grid.py does it, and the symmetries of puzzle/style.py.

export const STEPS = { A: [0, 1], D: [1, 0] };
export const BARS = { A: "bar_right", D: "bar_below" };

export const sameCell = (a, b) => a[0] === b[0] && a[1] === b[1];
export const cellAt = (cells, [r, c]) => cells[r]?.[c];
export const positions = (cells) => cells.flatMap((row, r) => row.map((_, c) => [r, c]));

const LARGEST_SQUARE = 7;

export const isEmpty = (cells) => cells.flat().every((cell) => !Object.keys(cell).length);

/** Whether the grid is yet to be drawn. An empty one that is small enough is meant as it is. */
export const isBlank = (cells) => Math.min(cells.length, cells[0].length) > LARGEST_SQUARE && isEmpty(cells);

/** The cells on the way from one to another, with the last but not the first. */
export function between(from, to) {
  const steps = Math.max(...[0, 1].map((axis) => Math.abs(to[axis] - from[axis])));
  return Array.from({ length: steps }, (_, n) => from.map((value, axis) => Math.round(value + ((to[axis] - value) * (n + 1)) / steps)));
}

export function findSlots(cells) {
  const joined = ([r, c], direction) => {
    const [here, next] = [cells[r]?.[c], cells[r + STEPS[direction][0]]?.[c + STEPS[direction][1]]];
    return here && next && !here.block && !next.block && !here[BARS[direction]];
  };
  const slots = { A: [], D: [] };
  let number = 0;
  for (const [r, c] of positions(cells)) {
    const starts = Object.entries(STEPS).filter(([d, [down, right]]) => joined([r, c], d) && !joined([r - down, c - right], d));
    if (starts.length) number++;
    for (const [direction, [down, right]] of starts) {
      const run = [[r, c]];
      while (joined(run.at(-1), direction)) run.push([r + down * run.length, c + right * run.length]);
      const name = `${number}-${direction === "A" ? "Across" : "Down"}`;
      slots[direction].push({ id: number + direction, name, number, direction, cells: run });
    }
  }
  return [...slots.A, ...slots.D];
}

export const patternOf = (cells, slot) => slot.cells.map((at) => cellAt(cells, at).letters || "·").join("");

/** The slot's entry, or "" if a cell of it is empty. */
export const wordOf = (cells, slot) => (slot.cells.every((at) => cellAt(cells, at).letters) ? patternOf(cells, slot) : "");

export const hasClue = ({ clues }, slot) => Boolean(clues[slot.id]?.trim());
export const isInk = (cell) => Boolean(cell.letters) && !cell.pencil;
export const describe = ([r, c]) => `row ${r + 1}, column ${c + 1}`;

const MOVES = {
  half: (r, c, bottom, right) => [bottom - r, right - c],
  clockwise: (r, c, bottom) => [c, bottom - r],
  anticlockwise: (r, c, bottom, right) => [right - c, r],
  mirror: (r, c, bottom, right) => [r, right - c],
  flip: (r, c, bottom) => [bottom - r, c],
  diagonal: (r, c) => [c, r],
};
const SYMMETRIES = {
  "half-turn": [MOVES.half],
  "quarter-turn": [MOVES.half, MOVES.clockwise, MOVES.anticlockwise],
  "left-right": [MOVES.mirror],
  "top-bottom": [MOVES.flip],
  "both-mirrors": [MOVES.half, MOVES.mirror, MOVES.flip],
  diagonal: [MOVES.diagonal],
  none: [],
};

export const symmetryFits = (symmetry, height, width) => height === width || !["quarter-turn", "diagonal"].includes(symmetry);

/** The position and those that must match it, in an order that is the same for every position. */
export function images({ cells, symmetry }, at) {
  const moves = symmetryFits(symmetry, cells.length, cells[0].length) ? SYMMETRIES[symmetry] : [];
  return [at, ...moves.map((move) => move(...at, cells.length - 1, cells[0].length - 1))];
}
