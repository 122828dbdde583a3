// Cram. Cells are numbered row by row, and the code `3.8` lays a domino on cells 3 and 8.

/** @import { Reading } from "../../reports.js" */
/** @import { Board, Player, Scene } from "./index.js" */
/** @typedef {{ cells: number[], by: Player }} Domino */

import { button, classes, element, styled } from "../../dom.js";
import { drawCells } from "./cells.js";

const LONGEST_SIDE = 24;

/** @param {Reading} reading */
export function openCram({ parts }) {
  if (parts.length !== 1 || parts[0].game.name !== "cram") return null;
  const shape = readShape(parts[0].text);
  return shape && cram(shape.free, shape.columns, []);
}

/**
 * Reads the server's forms: `3x4`, `3x4 covered`, and rows such as `..#/...`.
 * @param {string} text
 */
function readShape(text) {
  const [, height, width, covered] = /^(\d\d?)x(\d\d?)( covered)?$/.exec(text) ?? [];
  const row = (covered ? "#" : ".").repeat(Number(width ?? 0));
  const rows = height ? Array.from({ length: Number(height) }, () => row) : text.split("/");
  const fits =
    rows.length <= LONGEST_SIDE &&
    rows.every((row) => /^[.#]+$/.test(row) && row.length <= LONGEST_SIDE);
  if (!fits || rows.length === 0) return null;
  return { free: [...rows.join("")].map((mark) => mark === "."), columns: rows[0].length };
}

/**
 * @param {boolean[]} free
 * @param {number} columns
 * @param {Domino[]} dominoes
 * @returns {Board}
 */
function cram(free, columns, dominoes) {
  const marks = free.map(
    (isFree, cell) => (cell > 0 && cell % columns === 0 ? "/" : "") + (isFree ? "." : "#"),
  );
  return {
    position: free.includes(true) ? marks.join("") : `${free.length / columns}x${columns} covered`,
    instructions:
      "Drag across two cells to lay a domino, or press one and then the other. With a keyboard: arrows move, Enter presses.",

    after(code, by) {
      const cells = code.split(".").map(Number);
      if (cells.length !== 2 || !cells.every((cell) => free[cell])) return null;
      const left = free.map((isFree, cell) => isFree && !cells.includes(cell));
      return cram(left, columns, [...dominoes, { cells, by }]);
    },

    codeOf({ to }) {
      const left = readShape(to)?.free;
      return left
        ? free.flatMap((isFree, cell) => (isFree && !left[cell] ? cell : [])).join(".")
        : null;
    },

    draw: (scene) => drawCram(free, columns, dominoes, scene),
  };
}

/**
 * @param {boolean[]} free
 * @param {number} columns
 * @param {Domino[]} dominoes
 * @param {Scene} scene
 */
function drawCram(free, columns, dominoes, { hint, play }) {
  /** @type {Map<number, HTMLElement>} */
  const buttons = new Map();
  /** @type {number | null} */
  let chosen = null;
  /** @param {number} cell */
  const press = (cell) => {
    const [low, high] = [Math.min(cell, chosen ?? cell), Math.max(cell, chosen ?? cell)];
    const touch = high - low === columns || (high - low === 1 && high % columns !== 0);
    chosen = touch || chosen === cell ? null : cell;
    buttons.forEach((node, other) => (node.ariaPressed = String(other === chosen)));
    if (touch) play(`${low}.${high}`);
  };
  const board = drawCells("cram", free.length / columns, columns, (row, column) => {
    const cell = row * columns + column;
    const domino = dominoes.find(({ cells }) => cells.includes(cell));
    if (domino) return cell === Math.min(...domino.cells) ? drawDomino(domino, columns) : null;
    if (!free[cell]) return element("span", { class: "hole" });
    const style = classes("free", hint?.split(".").includes(String(cell)) && "hinted");
    const node = button(
      { class: style, "data-key": cell, "aria-label": `Cell (${row + 1}, ${column + 1})` },
      () => press(cell),
    );
    buttons.set(cell, node);
    return node;
  });
  listenToDrags(board, buttons, (from, to) => {
    chosen = from;
    press(to);
  });
  return board;
}

/**
 * @param {Domino} domino
 * @param {number} columns
 */
function drawDomino({ cells: [first, second], by }, columns) {
  const direction = Math.abs(second - first) === columns ? "grid-row" : "grid-column";
  return styled(element("span", { class: `domino ${by}` }), { [direction]: "span 2" });
}

/**
 * @param {HTMLElement} board
 * @param {Map<number, HTMLElement>} buttons
 * @param {(from: number, to: number) => void} dragged
 */
function listenToDrags(board, buttons, dragged) {
  const cellAt = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const under = document.elementFromPoint(clientX, clientY);
    return [...buttons].find(([, node]) => node === under)?.[0];
  };
  /** @type {number | undefined} */
  let from;
  board.addEventListener("pointerdown", (event) => (from = cellAt(event)));
  board.addEventListener("pointerup", (event) => {
    const to = cellAt(event);
    if (from !== undefined && to !== undefined && from !== to) dragged(from, to);
    from = undefined;
  });
}
