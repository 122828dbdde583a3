// The box in which users check a formula of their own.

/** @import { Check } from "../reports.js" */
/** @import { Subject } from "./survey.js" */

import { Refusal, ask, settled } from "../api.js";
import { byId, element, onPress, put } from "../dom.js";
import { Editor } from "../editor.js";
import { Form } from "../form.js";
import { Task, afterTyping } from "../task.js";
import { basisLine, grouped } from "../wording.js";
import { prove } from "./proof.js";
import { plotted } from "./survey.js";
import { counterexampleName, rangeName } from "./terms.js";

const form = new Form("claim-form");
const editor = new Editor("claim");
const task = new Task();

/** With many coordinates, the plot's range would hold too many positions to wait for. */
const MAX_POSITIONS = 2e6;

onPress("prove-claim", () => prove(editor.area.value.trim()));

/**
 * @param {URLSearchParams} settings
 * @param {Subject | null} subject Null while no game has been read.
 */
export function showClaim(settings, subject) {
  const { claim } = form.show(settings);
  if (subject) editor.area.placeholder = exampleFor(subject);
  editor.refresh();
  byId("prove-claim").ariaDisabled = String(!subject || !claim.trim());
  task.start([claim, subject], async (signal) => {
    put(byId("verdict"));
    if (!subject || !claim.trim()) return editor.mark(null);
    await afterTyping(signal);
    const reports = await settled(check(claim, subject, signal));
    editor.mark(reports instanceof Refusal ? reports.fault : null);
    if (reports instanceof Refusal) return;
    const last = reports[reports.length - 1];
    const method = last.holds ? "a check proves nothing beyond its positions" : undefined;
    put(
      byId("verdict"),
      ...reports.map((report) => element("p", {}, element("strong", {}, verdict(report)))),
      basisLine({ ...last, method }),
    );
  });
}

export function stopChecking() {
  task.stop();
}

/**
 * Checks the positions of the plot and, if those are a slice, then lets every coordinate vary.
 * @param {string} claim
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
async function check(claim, subject, signal) {
  const inView = await ask("check", { ...plotted(subject), claim }, signal);
  if (!inView.holds || subject.count <= 2) return [inView];
  const widest = Math.floor(MAX_POSITIONS ** (1 / subject.count)) - 1;
  const to = Math.min(Number(inView.coordinates[0].to), widest);
  const whole = await ask("check", { ...subject.about, ...subject.range, to, claim }, signal);
  return whole.counterexample === null ? [inView, whole] : [whole];
}

/** @param {Check} report */
function verdict(report) {
  if (report.counterexample !== null) return `It fails at ${counterexampleName(report)}.`;
  const range = rangeName(report.coordinates);
  return report.holds
    ? `It holds for ${range}: ${grouped(report.checked)} positions.`
    : `Some positions with ${range} are undecided.`;
}

/** @param {Subject} subject */
function exampleFor({ count, letter = "n", about }) {
  if (count === 1) return `P == (${letter} % 7 == 0)`;
  if (about.family) return "P == (m == n)";
  return count <= 3 ? "P == (abs(x - y) <= 1)" : "P == (h[0] == h[1])";
}
