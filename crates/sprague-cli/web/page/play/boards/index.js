// Chooses how a position is drawn. A new kind of board is one file, listed here.

/** @import { Move, Reading } from "../../reports.js" */

/** @typedef {"you" | "computer"} Player */

/**
 * @typedef {object} Scene
 * @property {Move[]} legal
 * @property {string | null} hint The code of a winning move to mark.
 * @property {(...codes: string[]) => void} play Plays the first of these that is legal.
 */

/**
 * A position with the traces of the moves that led to it. It never changes.
 * @typedef {object} Board
 * @property {string} position Text that the server reads.
 * @property {string} instructions
 * @property {boolean} [plain] Whether it is played from the list of moves alone.
 * @property {(code: string, by: Player) => Board | null} after Null if the code makes no sense.
 * @property {(move: Move) => string | null} codeOf Null if the move cannot be drawn.
 * @property {(scene: Scene) => HTMLElement} draw
 * @property {(change: (position: string) => void) => HTMLElement} [drawEditor]
 */

import { element } from "../../dom.js";
import { openChomp } from "./chomp.js";
import { openCram } from "./cram.js";
import { openGrid } from "./grid.js";
import { openNodeKayles } from "./node-kayles.js";
import { openSticks } from "./sticks.js";

/**
 * @param {Reading} reading
 * @param {AbortSignal} signal
 * @returns {Promise<Board>}
 */
export async function openBoard(reading, signal) {
  for (const open of [openSticks, openGrid, openCram, openChomp, openNodeKayles]) {
    const board = await open(reading, signal);
    if (board) return board;
  }
  return plainBoard(reading);
}

/**
 * @param {Reading} reading
 * @returns {Board}
 */
function plainBoard({ position, parts }) {
  const drawing = (parts.length === 1 && parts[0].drawing?.trimEnd()) || position;
  return {
    position,
    instructions: "Choose a move from the list below.",
    plain: true,
    after: () => null,
    codeOf: () => null,
    draw: () => element("pre", { class: "position" }, drawing),
  };
}
