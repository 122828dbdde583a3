// The box in which users check a formula of their own.

/** @import { Check } from "../reports.js" */
/** @import { Subject } from "./survey.js" */

import { Refusal, ask, settled } from "../api.js";
import { byId, element, put } from "../dom.js";
import { Editor } from "../editor.js";
import { Form } from "../form.js";
import { Task, afterTyping } from "../task.js";
import { basisLine, grouped } from "../wording.js";

const form = new Form("claim-form");
const editor = new Editor("claim");
const task = new Task();

/** With many coordinates, the plot's range would hold too many positions to wait for. */
const MAX_POSITIONS = 2e6;
const OUTCOMES = { P: "is losing", N: "is winning", D: "is a draw" };

/**
 * @param {URLSearchParams} settings
 * @param {Subject | null} subject Null while no game has been read.
 */
export function showClaim(settings, subject) {
  const { claim } = form.show(settings);
  editor.refresh();
  task.start([claim, subject], async (signal) => {
    put(byId("verdict"));
    if (subject) editor.area.placeholder = exampleFor(subject.count);
    if (!subject || !claim.trim()) return editor.mark(null);
    await afterTyping(signal);
    const widest = Math.floor(MAX_POSITIONS ** (1 / subject.count)) - 1;
    const to =
      subject.count > 2 ? String(Math.min(Number(subject.to) || widest, widest)) : subject.to;
    const report = await settled(ask("check", { ...subject.about, to, claim }, signal));
    editor.mark(report instanceof Refusal ? report.fault : null);
    if (report instanceof Refusal) return;
    const method = report.holds
      ? `checked on ${grouped(report.checked)} positions, which proves nothing beyond them`
      : undefined;
    put(
      byId("verdict"),
      element("p", {}, element("strong", {}, verdict(report, to))),
      basisLine({ ...report, method }),
    );
  });
}

export function stopChecking() {
  task.stop();
}

/**
 * @param {Check} report
 * @param {string} to
 */
function verdict({ holds, counterexample, outcome, grundy }, to) {
  if (counterexample === null)
    return holds ? `It holds up to ${to}.` : "Some positions are undecided.";
  const place = Array.isArray(counterexample) ? `(${counterexample.join(", ")})` : counterexample;
  const truth = grundy === undefined ? outcome && OUTCOMES[outcome] : `has value ${grundy}`;
  return `It fails first at ${place}, which ${truth}.`;
}

/** @param {number} coordinates */
function exampleFor(coordinates) {
  if (coordinates === 1) return "P == (n % 7 == 0)";
  return coordinates <= 3 ? "P == (abs(x - y) <= 1)" : "P == (h[0] == h[1])";
}
