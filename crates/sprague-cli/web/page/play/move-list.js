// The list of legal moves, from which any game can be played, and the list of those made.

/** @import { LegalMoves } from "../reports.js" */
/** @import { Scene } from "./boards/index.js" */
/** @import { Match } from "./match.js" */

import { button, byId, classes, element, find, put } from "../dom.js";
import { capitalised } from "../wording.js";
import { keepingFocus } from "./focus.js";

const LONGEST_RESULT_SHOWN = 40;
const panel = find("choices", HTMLDetailsElement);
const typedMove = find("typed-move", HTMLFormElement);
let wasOnlyWay = false;

/**
 * @param {Match} match
 * @param {LegalMoves} legal
 * @param {Scene} scene
 */
export function showMoves(match, { moves, all_moves_listed }, { hint, play }) {
  const buttons = moves.map((move, index) => {
    const code = match.codeOf(move);
    const attributes = { class: classes(code === hint && "hinted"), "data-key": index };
    const result = move.to.length <= LONGEST_RESULT_SHOWN && element("code", {}, `→ ${move.to}`);
    return button(attributes, () => play(code), capitalised(move.text), " ", result);
  });
  const list = byId("move-list");
  keepingFocus(list, () => put(list, ...buttons));
  const heading = all_moves_listed
    ? `All moves (${moves.length})`
    : `The first ${moves.length} moves`;
  panel.children[0].textContent = heading;
  typedMove.hidden = all_moves_listed;
  const isOnlyWay = match.now.board.plain === true;
  if (isOnlyWay !== wasOnlyWay) panel.open = wasOnlyWay = isOnlyWay;
}

/** @param {(position: string) => void} play */
export function onTypedMove(play) {
  typedMove.addEventListener("submit", (event) => {
    event.preventDefault();
    play(String(new FormData(typedMove).get("after")));
  });
}

/** @param {Match} match */
export function showLog({ turns }) {
  const items = turns.flatMap(({ last }) =>
    last
      ? element(
          "li",
          { class: last.by },
          element("strong", {}, capitalised(last.by)),
          ` ${last.text}`,
        )
      : [],
  );
  put(byId("log"), ...items);
  byId("record").hidden = items.length === 0;
}
