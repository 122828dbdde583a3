// The proof of a claim for every position, or its refutation.

/** @import { Child } from "../dom.js" */
/** @import { Proof } from "../reports.js" */
/** @import { Subject } from "./survey.js" */

import { go } from "../address.js";
import { Refusal, ask, settled } from "../api.js";
import { byId, element, onPress, put } from "../dom.js";
import { Task } from "../task.js";
import { basisLine, headline, problem, sentence } from "../wording.js";
import { automatonFigure } from "./automaton.js";
import { counterexampleName } from "./terms.js";

const task = new Task();
/** @type {(about: Subject["about"], claim: string, report: Proof) => void} */
let tell = () => {};

/** @param {typeof tell} listener Hears of each claim that is proved or refuted. */
export function onDecided(listener) {
  tell = listener;
}

onPress("close-proof", () => go({ prove: null }));

/** @param {string} claim With none, the solution is sought. */
export function prove(claim) {
  go({ prove: claim });
  byId("proof").focus({ preventScroll: true });
  byId("proof").scrollIntoView({ block: "center" });
}

/**
 * @param {URLSearchParams} settings
 * @param {Subject | null} subject Null while no game has been read.
 */
export function showProof(settings, subject) {
  const claim = settings.get("prove");
  byId("proof").hidden = claim === null || !subject;
  task.start([claim, subject?.about], async (signal) => {
    if (claim === null || !subject) return put(byId("proof-body"));
    const stated = claim && element("p", { class: "formula" }, claim);
    put(byId("proof-body"), stated, element("p", { class: "note" }, "Working…"));
    const report = await settled(ask("prove", { ...subject.about, claim: claim || null }, signal));
    const body = report instanceof Refusal ? [problem(report.fault)] : describe(report, claim);
    put(byId("proof-body"), stated, ...body);
    if (!(report instanceof Refusal) && report.proved !== null) tell(subject.about, claim, report);
  });
}

export function stopProving() {
  task.stop();
}

/**
 * @param {Proof} report
 * @param {string} claim
 * @returns {Child[]}
 */
function describe(report, claim) {
  const { proved, coordinates, losing, values, basis, method, stopped, convention } = report;
  const names = coordinates.length === 1 ? coordinates[0] : `(${coordinates.join(", ")})`;
  if (proved === null || !basis)
    return [
      headline("Undecided", stopped ? sentence(stopped) : ""),
      element("p", { class: "note" }, "Proofs need rules and claims that are linear in numbers."),
    ];
  const grounds = basisLine({ basis, method });
  if (!proved) return [headline("False", `at ${names} = ${counterexampleName(report)}`), grounds];
  const play = convention === "misere" ? " in misère play" : "";
  const automata = [
    { set: !(claim && values) && losing, accepted: "the losing positions" },
    { set: values, accepted: "each position with its value" },
  ];
  return [
    headline("Proved", `for every ${names}${play}`),
    grounds,
    ...automata.flatMap(({ set, accepted }) =>
      set
        ? [
            set.claim && element("p", { class: "formula" }, set.claim),
            automatonFigure(set, accepted),
          ]
        : [],
    ),
  ];
}
