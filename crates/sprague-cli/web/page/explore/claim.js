// The box in which users check a formula of their own.

/** @import { Game } from "../reports.js" */
/** @import { Subject } from "./survey.js" */

import { Refusal, ask, settled } from "../api.js";
import { byId, element, put } from "../dom.js";
import { Editor } from "../editor.js";
import { Form } from "../form.js";
import { Task, afterTyping } from "../task.js";
import { basisLine } from "../wording.js";

const form = new Form("claim-form");
const editor = new Editor("claim");
const task = new Task();

/**
 * @param {URLSearchParams} settings
 * @param {{ game: Game, subject: Subject } | null} target Null while no game has been read.
 */
export function showClaim(settings, target) {
  const { claim } = form.show(settings);
  editor.refresh();
  task.start([claim, target?.subject], async (signal) => {
    put(byId("verdict"));
    if (target) editor.area.placeholder = exampleFor(target.game);
    if (!target || !claim.trim()) return editor.mark(null);
    await afterTyping(signal);
    const { game, misere, to } = target.subject;
    const report = await settled(ask("check", { game, misere, to, claim }, signal));
    editor.mark(report instanceof Refusal ? report.fault : null);
    if (report instanceof Refusal) return;
    const verdict = report.holds
      ? `It holds up to ${to}.`
      : `It fails at ${report.counterexample}.`;
    put(byId("verdict"), element("p", {}, element("strong", {}, verdict)), basisLine(report));
  });
}

export function stopChecking() {
  task.stop();
}

/** @param {Game} game */
function exampleFor({ coordinates }) {
  if (coordinates === 1) return "P == (n % 7 == 0)";
  return coordinates === 2 || coordinates === 3 ? "grundy == x xor y" : "P == (h[0] == h[1])";
}
