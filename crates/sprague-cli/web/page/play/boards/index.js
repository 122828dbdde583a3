// Draws each part of a position on a board of its own.

/** @import { Player } from "../match.js" */
/** @import { Board, Crossed, Heap, Offer, Picture, Turn } from "../turn.js" */

/**
 * @typedef {object} Scene
 * @property {Turn} turn
 * @property {Player[]} players Who made each move so far.
 * @property {Offer | null} hint
 * @property {(...codes: string[]) => void} play Plays the first of these that is legal.
 * @property {(part: number, spots: number[]) => Promise<Turn | undefined>} through
 *   Asks for the moves that touch these spots, if it is the user's turn.
 */

import { classes, element } from "../../dom.js";
import { titleAndRules, withCode } from "../../wording.js";
import { isOnBoard } from "../move-list.js";
import { drawCells } from "./cells.js";
import { drawGraph } from "./graph.js";
import { drawHeap, drawMembers } from "./members.js";
import { Picker } from "./picker.js";
import { drawSticks } from "./sticks.js";

/** @param {Turn} turn */
export function isMixed({ games }) {
  return games.some(({ name }) => name !== games[0].name);
}

/** @param {Turn} turn */
export function instructions(turn) {
  const { boards, moves } = turn;
  const kinds = new Set(boards.flatMap((board) => (board.playable ? kindOf(board, moves) : [])));
  const ways = [
    kinds.has("sticks") && "Drag across sticks to cross them out.",
    boards.some((board) => board.kind === "sticks" && board.splits) && "A dot splits a row.",
    kinds.has("token") && "Press where the token goes.",
    kinds.has("spot") && "Press the cell or vertex that you choose.",
    kinds.has("diagram") && "Press, one by one, what your move touches.",
    kinds.has("compound") &&
      "Press what your move touches, in every game that it changes. Then choose it, if asked.",
  ].filter(Boolean);
  if (ways.length === 0) return "Choose a move from the list below.";
  const hasOthers = kinds.has("text") || moves.some((move) => !isOnBoard(move, turn));
  return ways.join(" ") + (hasOthers ? " Other moves are in the list below." : "");
}

/**
 * A diagram on which one press is a move is played by a token, or by a spot.
 * @param {Board} board
 * @param {Offer[]} moves
 */
function kindOf(board, moves) {
  if (board.kind !== "diagram") return board.kind;
  if (moves.some(({ part, spots }) => part === board.part && spots.length !== 1)) return "diagram";
  return board.spots.some(({ token }) => token) ? "token" : "spot";
}

/** @param {Scene} scene */
export function drawBoards(scene) {
  const { turn } = scene;
  const groups = grouped(turn);
  if (groups.length === 0) return element("pre", { class: "position" }, turn.position);
  const figures = groups.map((boards, index) => {
    const { title, rules } = titleAndRules(turn.games[boards[0].origin - 1]);
    const isFirst = groups[index - 1]?.[0].origin !== boards[0].origin;
    const caption = element(
      "figcaption",
      {},
      element("strong", {}, title),
      " ",
      ...withCode(isFirst ? rules : ""),
    );
    const isBarred = turn.entailed && !boards.some(({ playable }) => playable);
    const isWide = isRun(boards[0]) || boards[0].kind === "compound";
    const style = classes("part", isWide && "wide", isBarred && "barred");
    return element("figure", { class: style }, isMixed(turn) && caption, ...drawn(boards, scene));
  });
  return element("div", { class: classes("parts", groups.length > 1 && "several") }, ...figures);
}

/**
 * @param {Board} board
 * @returns {board is Heap | Crossed}
 */
function isRun(board) {
  return board.kind === "sticks" || board.kind === "crossed";
}

/**
 * The boards one by one, but with the rows of one game together.
 * @param {Turn} turn
 */
function grouped({ boards, games }) {
  /** @type {Board[][]} */
  const groups = [];
  const name = (/** @type {Board} */ { origin }) => games[origin - 1].name;
  for (const board of boards.filter((board) => !isRun(board) || board.size > 0)) {
    const last = groups.at(-1);
    if (last && isRun(last[0]) && isRun(board) && name(last[0]) === name(board)) last.push(board);
    else groups.push([board]);
  }
  return groups;
}

/**
 * @param {Board[]} boards
 * @param {Scene} scene
 */
function drawn(boards, scene) {
  const [board] = boards;
  if (isRun(board)) return [drawSticks(boards.filter(isRun), scene)];
  if (board.kind === "text")
    return [element("pre", { class: "position" }, board.drawing?.trimEnd() || board.text)];
  const picker = new Picker(board, scene);
  const { moves } = scene.turn;
  const takesEdges = moves.some(
    ({ part, spots, cuts }) => part === board.part && (spots.length === 2 || cuts.length > 0),
  );
  const draw = (/** @type {Picture} */ picture, /** @type {number} */ first) => {
    if (picture.form === "row") return drawHeap(picture, picker, first);
    const cuts = picker.hintedCuts.map((ends) => ends.map((end) => end - first));
    const pressEdge = (/** @type {number[]} */ ends) =>
      picker.press(ends.map((end) => first + end));
    const vertex = (/** @type {number} */ index) => picker.draw(first + index);
    const drawing =
      picture.form === "graph"
        ? drawGraph(picture, vertex, cuts, takesEdges ? pressEdge : undefined)
        : drawCells(picture, picker, first);
    return element("div", {}, element("div", { class: "scroller" }, drawing));
  };
  return [board.kind === "compound" ? drawMembers(board, draw) : draw(board, 0), picker.choices];
}
