// Heaps as rows of sticks. A row is a list of runs, each a heap or a stretch that is crossed out.
//
// The code `3.0.2_x1_4` replaces run 0 of row 3 by a heap of 2, one crossed stick and a heap of 4.

/** @import { Reading } from "../../reports.js" */
/** @import { Board, Player } from "./index.js" */
/** @typedef {{ size: number, crossedBy?: Player }} Run */

import { numbersIn, total } from "./numbers.js";
import { drawSticks } from "./sticks-drawing.js";

const LONGEST_ROW = 50;
const MAX_ROWS = 16;

/** @param {Reading} reading */
export function openSticks({ position, parts }) {
  const areHeaps =
    parts.every(({ game }) => game.shape === "heap") && numbersIn(position, LONGEST_ROW);
  if (!areHeaps || parts.length > MAX_ROWS) return null;
  const sizes = parts.map(({ text }) => Number(text)).filter((size) => size > 0);
  // The server leaves out empty heaps unless they still have moves.
  if (position.split(" ").length !== sizes.length) return null;
  return sticks(sizes.map((size) => [{ size }]));
}

/**
 * @param {Run[][]} rows
 * @returns {Board}
 */
function sticks(rows) {
  const heaps = rows.flatMap((runs, row) =>
    runs.flatMap(({ size, crossedBy }, run) => (crossedBy ? [] : { size, place: `${row}.${run}` })),
  );
  const sizes = heaps.map(({ size }) => size);
  return {
    position: sizes.join(" ") || "0",
    instructions:
      "Drag across sticks to cross them out. Or use the arrow keys, Shift to select, and Enter.",

    after(code, by) {
      const change = readCode(code, by);
      const old = change && rows[change.row]?.[change.run];
      if (!change || !old || old.crossedBy) return null;
      return sticks(
        rows.with(change.row, rows[change.row].toSpliced(change.run, 1, ...change.pieces)),
      );
    },

    codeOf({ to }) {
      const left = to === "0" ? [] : numbersIn(to, LONGEST_ROW);
      if (!left || left.includes(0)) return null;
      const [gone] = without(sizes, left);
      const heap = heaps.find(({ size }) => size === gone);
      if (!heap) return null;
      const [first = 0, ...others] = without(left, sizes);
      return writeCode(heap.place, first, heap.size - first - total(others), ...others);
    },

    draw(scene) {
      const splits = scene.legal.some(
        ({ to }) => total(numbersIn(to, LONGEST_ROW) ?? []) === total(sizes),
      );
      return drawSticks(rows, {
        splits,
        hint: scene.hint ? readCode(scene.hint, "you") : null,
        // Where a heap may not be broken, as in Nim, as many sticks go from its end.
        cross: (place, before, taken, after) =>
          scene.play(
            writeCode(place, before, taken, after),
            writeCode(place, before + after, taken),
          ),
      });
    },
  };
}

/**
 * @param {string} place
 * @param {number} before
 * @param {number} taken
 * @param {number[]} after
 */
function writeCode(place, before, taken, ...after) {
  return `${place}.${[before, taken > 0 && `x${taken}`, ...after].filter(Boolean).join("_")}`;
}

/**
 * @param {string} code
 * @param {Player} by
 */
function readCode(code, by) {
  const [, row, run, list] = /^(\d+)\.(\d+)\.(x?[1-9]\d?(?:_x?[1-9]\d?)*)$/.exec(code) ?? [];
  if (!list) return null;
  /** @type {Run[]} */
  const pieces = list
    .split("_")
    .map((piece) =>
      piece.startsWith("x")
        ? { size: Number(piece.slice(1)), crossedBy: by }
        : { size: Number(piece) },
    );
  return { row: Number(row), run: Number(run), pieces };
}

/**
 * The difference of two lists with repeats.
 * @param {number[]} numbers
 * @param {number[]} others
 */
function without(numbers, others) {
  const rest = [...numbers];
  for (const other of others) if (rest.includes(other)) rest.splice(rest.lastIndexOf(other), 1);
  return rest;
}
