// Chomp. The code `1.3` bites row 1 at column 3, both counted from 0.

/** @import { Reading } from "../../reports.js" */
/** @import { Board, Player, Scene } from "./index.js" */
/** @typedef {{ row: number, column: number, by: Player }} Bite */

import { button, classes, element } from "../../dom.js";
import { drawCells } from "./cells.js";
import { numbersIn } from "./numbers.js";

const LONGEST_SIDE = 20;

/** @param {Reading} reading */
export function openChomp({ position, parts }) {
  const rows =
    parts.length === 1 && parts[0].game.name === "chomp" && numbersIn(position, LONGEST_SIDE);
  return rows && rows.length <= LONGEST_SIDE ? chomp(rows, rows, []) : null;
}

/**
 * @param {number[]} start The length of each row of the whole bar.
 * @param {number[]} rows
 * @param {Bite[]} bites
 * @returns {Board}
 */
function chomp(start, rows, bites) {
  return {
    position: rows.join(" "),
    instructions:
      "Bite a square, with all below it and to its right. Nobody may bite the poisoned corner. With a keyboard: arrows move, Enter bites.",

    after(code, by) {
      if (!/^\d+\.\d+$/.test(code)) return null;
      const [row, column] = code.split(".").map(Number);
      const left = rows.map((length, index) => (index < row ? length : Math.min(length, column)));
      return chomp(start, left, [...bites, { row, column, by }]);
    },

    codeOf({ to }) {
      const left = numbersIn(to, LONGEST_SIDE);
      const row = rows.findIndex((length, index) => length !== left?.[index]);
      return left && `${row}.${left[row]}`;
    },

    draw: (scene) => drawBar(start, rows, bites, scene),
  };
}

/**
 * @param {number[]} start
 * @param {number[]} rows
 * @param {Bite[]} bites
 * @param {Scene} scene
 */
function drawBar(start, rows, bites, { hint, play }) {
  /** @type {{ node: HTMLElement, row: number, column: number }[]} */
  const squares = [];
  /** @type {(row: number, column: number) => void} */
  const preview = (row, column) =>
    squares.forEach((square) =>
      square.node.classList.toggle("bitten", square.row >= row && square.column >= column),
    );
  return drawCells("chomp", start.length, start[0], (row, column) => {
    if (column >= rows[row]) {
      const bite = bites.find((bite) => row >= bite.row && column >= bite.column);
      return element("span", { class: bite && column < start[row] ? `eaten ${bite.by}` : "hole" });
    }
    if (row + column === 0)
      return element(
        "span",
        { class: "square poison", role: "img", "aria-label": "The poisoned corner" },
        "✕",
      );
    const code = `${row}.${column}`;
    const attributes = {
      class: classes("square", code === hint && "hinted"),
      "data-key": code,
      "aria-label": `Bite (${row + 1}, ${column + 1})`,
    };
    const node = button(attributes, () => play(code));
    for (const type of ["pointerenter", "focus"])
      node.addEventListener(type, () => preview(row, column));
    for (const type of ["pointerleave", "blur"])
      node.addEventListener(type, () => preview(Infinity, Infinity));
    squares.push({ node, row, column });
    return node;
  });
}
