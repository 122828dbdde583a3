// The list of legal moves, from which any game can be played, and the list of those made.

/** @import { Scene } from "./boards/index.js" */
/** @import { Match } from "./match.js" */
/** @import { Offer, Turn } from "./turn.js" */

import { button, byId, classes, element, find, put } from "../dom.js";
import { capitalised } from "../wording.js";
import { keepingFocus } from "./focus.js";

const LONGEST_RESULT_SHOWN = 40;
const panel = find("choices", HTMLDetailsElement);
const typedMove = find("typed-move", HTMLFormElement);
let wasNeeded = false;

/** @param {Scene} scene */
export function showMoves({ turn, hint, play }) {
  const buttons = withHint(turn.moves, hint).map(({ code, text, to }) => {
    const attributes = { class: classes(code === hint?.code && "hinted"), "data-key": code };
    const result = to.length <= LONGEST_RESULT_SHOWN && element("code", {}, `→ ${to}`);
    return button(attributes, () => play(code), capitalised(text), " ", result);
  });
  const list = byId("move-list");
  keepingFocus(list, () => put(list, ...buttons));
  const count = turn.moves.length;
  panel.children[0].textContent = turn.all_moves_listed
    ? `All moves (${count})`
    : `${count} of the moves`;
  // In a sum, the words of a move do not say which of two like parts it is in.
  const [example] = turn.moves.map(({ text, to }) => (turn.boards.length > 1 ? to : text));
  find("typed", HTMLInputElement).placeholder = example ?? "";
  const isNeeded = withHint(turn.moves, hint).some((move) => !isOnBoard(move, turn));
  if (isNeeded !== wasNeeded) panel.open = wasNeeded = isNeeded;
}

/**
 * The hinted move comes first if the list lacks it.
 * @param {Offer[]} moves
 * @param {Offer | null} hint
 */
export function withHint(moves, hint) {
  return hint && !moves.some(({ code }) => code === hint.code) ? [hint, ...moves] : moves;
}

/**
 * Whether presses or one stroke can make a move.
 * @param {Offer} move
 * @param {Turn} turn
 */
export function isOnBoard({ part, spots, leaves }, { boards }) {
  const board = boards.find((board) => board.part === part);
  if (board?.kind !== "sticks") return spots.length > 0;
  if (!leaves || leaves.length > 2) return false;
  const [first = 0, second = 0] = leaves;
  return first + second < board.size + Number(second > 0);
}

/** @param {(text: string) => void} play */
export function onTypedMove(play) {
  typedMove.addEventListener("submit", (event) => {
    event.preventDefault();
    play(String(new FormData(typedMove).get("typed")));
  });
}

/** @param {Match} match */
export function showLog({ turn: { history }, players }) {
  const items = players.map((player, index) => {
    const name = element("strong", {}, capitalised(player));
    return element("li", { class: player }, name, ` ${history[index].text}`);
  });
  put(byId("log"), ...items);
  byId("record").hidden = items.length === 0;
}
