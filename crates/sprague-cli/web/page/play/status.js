// The line above the board, which screen readers speak too.

/** @import { Solution } from "../reports.js" */
/** @import { Player } from "./boards/index.js" */
/** @import { Match } from "./match.js" */

import { byId, classes, element, put } from "../dom.js";
import { sentence } from "../wording.js";

/**
 * @param {"" | "won" | "lost" | "refused"} mood
 * @param {string} headline
 * @param {string} [detail]
 */
export function announce(mood, headline, detail = "") {
  const status = byId("status");
  status.className = classes("status", mood);
  put(status, element("strong", {}, headline), " ", detail);
}

/**
 * @param {Match} match
 * @param {Player | null} mover Null once no move is left.
 */
export function announceTurn({ now: { player, last }, setup }, mover) {
  const reply = last?.by === "computer" ? sentence(`the computer’s move was “${last.text}”`) : "";
  if (mover === "computer") return announce("", "The computer is thinking…");
  if (mover === "you")
    return announce("", last?.by === "you" ? "Move again." : "Your move.", reply);
  const won = (player === "you") === setup.misere;
  announce(
    won ? "won" : "lost",
    won ? "You win!" : "The computer wins.",
    `${reply} No move is left.`,
  );
}

/**
 * @param {Solution} solution
 * @param {boolean} atStart
 */
export function hintText({ winning_moves: [move], outcome }, atStart) {
  if (move) return sentence(move.text);
  if (outcome === "N") return "You can win, but no winning move was found in time.";
  if (outcome === "D") return "No move wins, but you can hold a draw.";
  return `No move wins against perfect play. ${atStart ? "Try changing who starts." : "Try Undo."}`;
}
