// What stands beside the plot: the period, guessed formulas and the misère quotient. Each is its
// own question with a short time limit, so a slow one holds up nothing.

/** @import { Child } from "../dom.js" */
/** @import { Answers, Conjecture, Period, Quotient } from "../reports.js" */
/** @import { Subject } from "./survey.js" */

import { go } from "../address.js";
import { Refusal, ask, settled } from "../api.js";
import { button, byId, element, put } from "../dom.js";
import { basisLine, grouped, sentence, withCode } from "../wording.js";

const SECONDS = 2;
const SECONDS_TO_GUESS = 8;
const MAX_RELATIONS = 24;
/** A quotient over several coordinates grows fast with their range. */
const QUOTIENT_RANGE = 3;

/**
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
export async function showFacts({ about, count }, signal) {
  const isHeap = count === 1;
  const quotientQuestion = {
    ...about,
    heaps: undefined,
    to: isHeap ? null : QUOTIENT_RANGE,
    timeout: SECONDS,
  };
  if (!isHeap) put(byId("period"), note("Only a game of one heap has a period."));
  await Promise.all([
    isHeap && fill("period", ask("period", { ...about, timeout: SECONDS }, signal), period),
    fill("guesses", ask("guess", { ...about, timeout: SECONDS_TO_GUESS }, signal), guesses),
    fill("quotient", ask("quotient", quotientQuestion, signal), quotient),
  ]);
}

/** @param {string} text */
export function clearFacts(text) {
  for (const id of ["period", "guesses", "quotient"]) put(byId(id), note(text));
}

/**
 * @template Report
 * @param {string} id
 * @param {Promise<Report>} answer
 * @param {(report: Report) => Child[]} describe
 */
async function fill(id, answer, describe) {
  const report = await settled(answer);
  put(
    byId(id),
    ...(report instanceof Refusal ? [note(sentence(report.message))] : describe(report)),
  );
}

/** @param {string} text */
function note(text) {
  return element("p", { class: "note" }, ...withCode(text));
}

/**
 * @param {string} figure
 * @param {string} detail
 */
function headline(figure, detail) {
  return element("p", {}, element("span", { class: "figure" }, figure), ` ${detail}`);
}

/** @param {Period} report */
function period(report) {
  const { period, preperiod, saltus, searched_to, basis, method } = report;
  if (period === null)
    return [headline("None", `up to heap ${grouped(searched_to)}`), basisLine({ basis, method })];
  const rise = saltus ? `, rising by ${saltus} each time` : "";
  return [
    headline(grouped(period), `from heap ${grouped(preperiod ?? 0)}${rise}`),
    basisLine(report),
  ];
}

/** @param {Answers["guess"]} report */
function guesses({ conjectures, stopped }) {
  if (conjectures.length === 0)
    return [note(stopped ? "No formula was found in the time allowed." : "No formula was found.")];
  return conjectures.flatMap((conjecture) => [
    button(
      { class: "formula", title: "Check this claim" },
      () => go({ claim: conjecture.claim }),
      conjecture.claim,
    ),
    basisLine({ ...conjecture, method: evidence(conjecture) }),
  ]);
}

/** @param {Conjecture} conjecture */
function evidence({ basis, method, fitted, checked }) {
  return basis === "proved"
    ? method
    : `fitted up to ${grouped(fitted.to)}, and checked up to ${grouped(checked.to)}`;
}

/** @param {Quotient} report */
function quotient({ order, p_portion, presentation, pretending, positions, period, basis }) {
  const { generators, relations } = presentation;
  const partial = positions
    ? `coordinates up to ${QUOTIENT_RANGE}`
    : `heaps up to ${pretending.length - 1}`;
  const method = period ? `for every heap, with period ${period}` : `for ${partial} only`;
  const names = generators.map(({ name }) => name).join(", ");
  return [
    headline(`Order ${grouped(order)}`, `with ${grouped(p_portion.length)} losing`),
    element("p", { class: "formula" }, `⟨${names} | `, ...words(relations), "⟩"),
    element("p", { class: "formula" }, "P = {", ...words(p_portion), "}"),
    basisLine({ basis, method }),
  ];
}

/**
 * A list of words such as `ab2=a`, with their exponents raised.
 * @param {string[]} list
 */
function words(list) {
  const text = list.slice(0, MAX_RELATIONS).join(", ") + (list.length > MAX_RELATIONS ? ", …" : "");
  return text
    .split(/(?<=\p{L})(\d+)/u)
    .map((piece, index) => (index % 2 ? element("sup", {}, piece) : piece));
}
