// Why a position is won or lost: the values of its parts in binary, and their nim-sum.

/** @import { Solution } from "../reports.js" */
/** @import { Match } from "./match.js" */

import { Refusal, settled } from "../api.js";
import { classes, element } from "../dom.js";
import { basisLine } from "../wording.js";

const MAX_COLUMNS = 64;
const VERDICTS = {
  P: "The player to move loses against perfect play.",
  N: "The player to move can force a win.",
  D: "Neither player can force a win.",
};

/** @param {Match} match */
export async function explanation(match) {
  const solution = await match.solve();
  const normal = match.setup.misere ? await settled(match.solve(false)) : solution;
  const parts = normal instanceof Refusal ? null : nimbers(normal);
  const verdict = element("p", {}, element("strong", {}, VERDICTS[solution.outcome]));
  if (!parts) return [verdict, basisLine(solution)];
  const sum = parts.reduce((total, { value }) => total ^ value, 0n);
  const reason = match.setup.misere ? misereReason(match, parts) : normalReason(sum);
  return [verdict, columns(parts, sum), element("p", {}, reason), basisLine(solution)];
}

/**
 * The parts with their values, if all of those are numbers that fit the table.
 * @param {Solution} solution
 */
function nimbers({ parts }) {
  if (!parts.every(({ grundy }) => /^\d+$/.test(String(grundy)))) return null;
  const valued = parts.map(({ part, grundy }) => ({ part, value: BigInt(String(grundy)) }));
  return valued.every(({ value }) => value >> BigInt(MAX_COLUMNS) === 0n) ? valued : null;
}

/** @param {bigint} sum */
function normalReason(sum) {
  return sum === 0n
    ? "Every column has an even number of ones, so the nim-sum is 0. Any move makes some column odd, and the reply makes all even again."
    : `The marked columns have an odd number of ones, so the nim-sum is ${sum}. A winning move makes every column even.`;
}

/**
 * @param {Match} match
 * @param {{ value: bigint }[]} parts
 */
function misereReason(match, parts) {
  if (!["nim", "sticks"].includes(match.setup.game.trim().toLowerCase())) {
    return "These are the values of normal play. In misère play they are only a guide: the verdict has its own basis, below.";
  }
  return parts.some(({ value }) => value > 1n)
    ? "Make every column even, as in normal play. But when your move leaves only single sticks, leave an odd number of them."
    : "No group has more than one stick, so the rule turns round: whoever faces an odd number of sticks must take the last.";
}

/**
 * @param {{ part: string, value: bigint }[]} parts
 * @param {bigint} sum
 */
function columns(parts, sum) {
  const width = Math.max(1, ...parts.map(({ value }) => value.toString(2).length));
  const weights = Array.from({ length: width }, (_, index) => 1n << BigInt(width - 1 - index));
  /** @type {(name: string, value: bigint) => HTMLElement} */
  const row = (name, value) => {
    const bits = weights.map((weight) => {
      const style = classes("bit", (sum & weight) > 0n ? "odd" : (value & weight) === 0n && "zero");
      return element("td", { class: style }, value & weight ? "1" : "0");
    });
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      element("td", {}, String(value)),
      ...bits,
    );
  };
  const heads = weights.map((weight) => element("th", { class: "bit" }, String(weight)));
  const table = element(
    "table",
    { class: "columns" },
    element(
      "thead",
      {},
      element("tr", {}, element("th", {}, "part"), element("th", {}, "value"), ...heads),
    ),
    element("tbody", {}, ...parts.map(({ part, value }) => row(part, value))),
    element("tfoot", {}, row("nim-sum", sum)),
  );
  const region = { class: "scroller", tabindex: 0, role: "group", "aria-label": "Binary columns" };
  return element("div", region, table);
}
