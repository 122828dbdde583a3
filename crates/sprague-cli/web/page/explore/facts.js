// What stands beside the plot: the period, guessed formulas and the misère quotient. Each is its
// own question with a short time limit, so a slow one holds up nothing.

/** @import { Child } from "../dom.js" */
/** @import { Answers, Conjecture, Period, Proof } from "../reports.js" */
/** @import { Subject } from "./survey.js" */

import { go } from "../address.js";
import { Refusal, ask, settled } from "../api.js";
import { button, byId, element, put } from "../dom.js";
import { basisLine, grouped, headline, sentence } from "../wording.js";
import { onDecided, prove } from "./proof.js";
import { describeQuotient, quotientQuestion } from "./quotient.js";
import { counterexampleName, inTermsOf, sizeName } from "./terms.js";

const SECONDS = 2;
const SECONDS_TO_GUESS = 8;

/**
 * The proofs and refutations that the user has asked for, by game and claim.
 * @type {Map<string, Proof>}
 */
const decided = new Map();
/** @type {{ subject: Subject, period?: Period, conjectures: Conjecture[] } | null} */
let shown = null;

onDecided((about, claim, report) => {
  decided.set(JSON.stringify([about, claim]), report);
  showGrounds();
});

/**
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
export async function showFacts(subject, signal) {
  const { about, count } = subject;
  shown = { subject, conjectures: [] };
  /**
   * @template Report
   * @param {string} id
   * @param {Promise<Report>} answer
   * @param {(report: Report, subject: Subject) => Child[]} describe
   */
  const fill = async (id, answer, describe) => {
    const report = await settled(answer);
    if (report instanceof Refusal) put(byId(id), note(inTermsOf(subject, report.message)));
    else put(byId(id), ...describe(report, subject));
    showGrounds();
  };
  const timed = (/** @type {object} */ question) => ({ ...question, timeout: SECONDS });
  if (count > 1) put(byId("period"), note("only values over one number have a period"));
  await Promise.all([
    count === 1 && fill("period", ask("period", timed(about), signal), period),
    fill("quotient", ask("quotient", timed(quotientQuestion(subject)), signal), describeQuotient),
    fill("guesses", ask("guess", { ...about, timeout: SECONDS_TO_GUESS }, signal), guesses),
  ]);
}

/** @param {string} text */
export function clearFacts(text) {
  shown = null;
  for (const id of ["period", "guesses", "quotient"])
    put(byId(id), element("p", { class: "note" }, text));
}

/** @param {string} clause */
function note(clause) {
  return element("p", { class: "note" }, sentence(clause));
}

/**
 * @param {Period} report
 * @param {Subject} subject
 */
function period(report, subject) {
  const { period, preperiod, saltus, searched_to, basis, method, stopped } = report;
  if (shown) shown.period = report;
  const size = (/** @type {number} */ number) => sizeName(subject, grouped(number));
  const grounds = basisLine({ basis, method: method && inTermsOf(subject, method), stopped });
  if (period !== null) {
    const rise = saltus ? `, rising by ${saltus} each time` : "";
    return [headline(grouped(period), `from ${size(preperiod ?? 0)}${rise}`), grounds];
  }
  if (!stopped) return [headline("None found", `up to ${size(searched_to)}`), grounds];
  const reach = searched_to > 0 ? `none was found up to ${size(searched_to)}, where ` : "";
  return [headline("Unknown", ""), note(`${reach}the search stopped: ${stopped}`)];
}

/**
 * @param {Answers["guess"]} report
 * @param {Subject} subject
 */
function guesses({ conjectures, stopped }, { about }) {
  if (shown) shown.conjectures = conjectures;
  const found = conjectures.flatMap((conjecture) => [
    element(
      "div",
      { class: "guess" },
      button(
        { class: "formula", title: "Check this claim" },
        () => go({ claim: conjecture.claim }),
        conjecture.claim,
      ),
      button({}, () => prove(conjecture.claim), "Prove"),
    ),
    basisLine({ ...conjecture, method: evidence(conjecture) }),
  ]);
  if (found.length > 0) return found;
  return [
    note(stopped ? "no formula was found in the time allowed" : "no formula was found"),
    !about.family && button({}, () => prove(""), "Seek an automaton"),
  ];
}

/** @param {Conjecture} conjecture */
function evidence({ basis, method, fitted, checked }) {
  return basis === "proved"
    ? method
    : `fitted up to ${grouped(fitted.to)}, and checked up to ${grouped(checked.to)}`;
}

/** Brings the badges of the formulas and of the period up to date with all that is proved. */
function showGrounds() {
  if (!shown) return;
  const { subject, period, conjectures } = shown;
  const lines = byId("guesses").querySelectorAll(".basis");
  const proved = conjectures.filter(({ claim, basis }, index) => {
    const proof = decided.get(JSON.stringify([subject.about, claim]));
    if (!proof?.basis) return basis === "proved";
    lines[index].replaceWith(
      proof.proved
        ? basisLine({ basis: proof.basis, method: proof.method })
        : basisLine({ basis: "refuted", method: `it fails at ${counterexampleName(proof)}` }),
    );
    return proof.proved && proof.basis === "proved";
  });
  if (period?.basis !== "conjectured" || period.period === null || proved.length === 0) return;
  const same = proved.find(({ claim }) => statesPeriod(claim, period));
  const seen = `a pattern seen up to ${sizeName(subject, grouped(period.searched_to))}`;
  const line = same
    ? basisLine({ basis: "proved", method: `it is the formula \`${same.claim}\`, proved below` })
    : basisLine({ ...period, method: `${seen}. What is proved below is a different statement` });
  byId("period").querySelector(".basis")?.replaceWith(line);
}

/**
 * Whether a claim says just that the values have this period, from this size on.
 * @param {string} claim
 * @param {Period} report
 */
function statesPeriod(claim, { period, preperiod, saltus, convention }) {
  const [, , first, step] = /^(\w+) < (\d+) or grundy == grundy\(\1 - (\d+)\)$/.exec(claim) ?? [];
  const isSame = Number(step) === period && Number(first) - period === preperiod;
  return isSame && !saltus && convention === "normal";
}
