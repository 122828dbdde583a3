// The games inside a compound. One move may touch several, so their boards share one picker.

/** @import { Compound, Diagram, Member, Picture, Spot } from "../turn.js" */
/** @import { Picker } from "./picker.js" */

import { element, styled } from "../../dom.js";
import { titleAndRules, withCode } from "../../wording.js";
import { listenToDrags } from "./cells.js";

/**
 * The spots of a board, by the numbers that moves give them.
 * @param {Diagram | Compound} board
 * @returns {Spot[]}
 */
export function spotsOf(board) {
  if (board.kind === "diagram") return board.spots;
  return board.members.flatMap(({ diagram }, place) =>
    (diagram?.spots ?? []).map((spot) => ({ ...spot, name: `Board ${place + 1}, ${spot.name}` })),
  );
}

/**
 * @param {Compound} board
 * @param {(picture: Picture, first: number) => HTMLElement} draw
 */
export function drawMembers({ members }, draw) {
  let first = 0;
  /** @type {Map<string, { member: Member, drawings: HTMLElement[] }>} */
  const groups = new Map();
  for (const member of members) {
    const { component, name, diagram, text } = member;
    const group = groups.get(`${component} ${name}`) ?? { member, drawings: [] };
    groups.set(`${component} ${name}`, group);
    group.drawings.push(
      diagram ? draw(diagram, first) : element("pre", { class: "position" }, text),
    );
    first += diagram?.spots.length ?? 0;
  }
  const isNumbered = members.some(({ component }) => component > 0);
  const figures = [...groups.values()].map(({ member, drawings }) => {
    const { title, rules } = titleAndRules(member);
    const name = element("strong", {}, isNumbered ? `Game ${member.component}: ${title}` : title);
    const caption = element("figcaption", {}, name, " ", ...withCode(rules));
    const boards = element("div", { class: "pieces" }, ...drawings);
    return element("figure", { class: "part member" }, caption, boards);
  });
  return element("div", { class: "parts several" }, ...figures);
}

/**
 * A heap whose sticks are pressed as cells are.
 * @param {Picture} picture
 * @param {Picker} picker
 * @param {number} first The number of its first spot.
 */
export function drawHeap({ spots }, picker, first) {
  const sticks = spots.map((_, index) => picker.draw(first + index));
  for (const stick of sticks) stick.classList.add("stick");
  const slots = sticks.map((stick) => element("span", { class: "slot" }, stick));
  const row = element("div", { class: "row", role: "group", "aria-label": "Row" }, ...slots);
  listenToDrags(row, sticks, picker, first);
  return styled(element("div", { class: "sticks" }, row), { "--longest": 14, "--rows": 1 });
}
