// The line above the board, which screen readers speak too.

/** @import { Match } from "./match.js" */
/** @import { Advice } from "./turn.js" */

import { byId, classes, element, put } from "../dom.js";
import { sentence, withCode } from "../wording.js";

export const OUT_OF_REACH = "This is too large to solve here, so the computer may err at first.";

/**
 * @param {"" | "won" | "lost" | "refused"} mood
 * @param {string} headline
 * @param {string} [detail]
 */
export function announce(mood, headline, detail = "") {
  const status = byId("status");
  status.className = classes("status", mood);
  put(status, element("strong", {}, headline), " ", element("span", {}, ...withCode(detail)));
}

/**
 * Asks for a choice in place of the detail, which comes back when no text is given.
 * @param {string} text
 */
export function askFor(text) {
  byId("status").querySelector(".prompt")?.remove();
  if (text) byId("status").append(element("span", { class: "prompt" }, text));
}

/**
 * @param {Match} match
 * @param {boolean} wasGuess Whether the computer's last move may not have been the best.
 */
export function announceTurn(match, wasGuess) {
  const { turn, setup, mover, players } = match;
  const kind = wasGuess ? "guess" : "move";
  const reply =
    players.at(-1) === "computer"
      ? `The computer’s ${kind} was “${turn.history.at(-1)?.text}”.`
      : "";
  if (mover === "computer") return announce("", "The computer is thinking…");
  if (mover === "you") {
    const headline = turn.entailed ? "Your move, in the same part." : "Your move.";
    return announce("", players.at(-1) === "you" ? "Move again." : headline, reply);
  }
  const won = (match.named(turn.player) === "you") === setup.misere;
  const headline = won ? "You win!" : "The computer wins.";
  announce(won ? "won" : "lost", headline, `${reply} No move is left.`);
}

/**
 * @param {Match} match
 * @param {Advice} advice
 */
export async function hintText(match, { outcome, perfect, move }) {
  if (outcome === "P") {
    // Undo helps only if some earlier turn of the user's was not lost.
    const firstTurn = match.players.indexOf("you");
    const wasLost = firstTurn < 0 || (await match.advice(firstTurn))?.outcome === "P";
    const way = wasLost ? "It was lost from the start: change who starts." : "Try Undo.";
    return `No move wins against perfect play. ${way}`;
  }
  if (!perfect) return `Too large to solve here. A guess: ${move.text}.`;
  return outcome === "D" ? `No move wins. To hold the draw: ${move.text}.` : sentence(move.text);
}
