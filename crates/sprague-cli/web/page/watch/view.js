// The Watch view. The server plays a whole game from its seed, and the page shows it round by round.

/** @import { Run } from "../reports.js" */

import { address, go } from "../address.js";
import { Refusal, ask, settled } from "../api.js";
import { keepDrawn } from "../chart/axes.js";
import { byId, element, find, onPress, put } from "../dom.js";
import { Form } from "../form.js";
import { Task, afterTyping } from "../task.js";
import { basisLine, grouped, problem } from "../wording.js";
import { drawCurves, measuresTable } from "./curves.js";
import { drawGrowth } from "./growth.js";

const MILLISECONDS_A_GAME = 10_000;

const form = new Form("watch-form", (name) =>
  name === "property" ? ["round", "strategy"] : ["round"],
);
const [growth, curves] = ["growth", "curves"].map((id) => find(id, HTMLCanvasElement));
const slider = find("round", HTMLInputElement);
const redraw = keepDrawn(curves, draw);
const task = new Task();

/** @type {{ run: Run, property: string } | null} */
let shown = null;
let round = 0;
/** The request for the next frame while the game runs, and otherwise 0. */
let running = 0;

onPress("run", () => go({ round: running ? String(Math.floor(round)) : null }));
slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
slider.addEventListener("change", () => go({ round: slider.value }, "seeking"));

/** @param {URLSearchParams} settings */
export function show(settings) {
  const { property, n, seed } = form.show(settings);
  const question = { property, n, seed, strategy: settings.get("strategy") };
  task.start(question, async (signal) => {
    stopAt(0);
    shown = null;
    await afterTyping(signal);
    const run = await settled(fetchRun(question, signal));
    put(byId("watch-problem"), run instanceof Refusal && problem(run.fault));
    byId("stage").hidden = run instanceof Refusal;
    if (run instanceof Refusal) return;
    shown = { run, property };
    describe(run, property);
    seek(address().settings, matchMedia("(prefers-reduced-motion)").matches);
  });
  seek(settings, false);
}

export function leave() {
  task.stop();
  stopAt(0);
}

/**
 * The best strategy may only borrow another's equations. Unless the user chose it, the one that
 * follows them is shown.
 * @param {{ strategy: string | null }} question
 * @param {AbortSignal} signal
 */
async function fetchRun(question, signal) {
  const run = await ask("run", question, signal);
  const strategy = question.strategy ?? run.equations?.strategy ?? run.strategy;
  return strategy === run.strategy ? run : ask("run", { ...question, strategy }, signal);
}

/**
 * @param {Run} run
 * @param {string} property
 */
function describe({ strategies, strategy, rounds, n, equations, edges }, property) {
  const menu = find("strategy", HTMLSelectElement);
  put(menu, ...strategies.map((name) => element("option", {}, name)));
  menu.value = strategy;
  slider.max = String(rounds);
  const kept = {
    hamilton: " The cycle forms on the rim.",
    matching: " The matching forms on the rim.",
  }[property];
  put(
    byId("growth-caption"),
    edges ? `The newest edges are orange.${kept ?? ""}` : "There are too many edges to draw.",
  );
  put(
    byId("curves-caption"),
    equations
      ? `Solid: this game. Dashed: the equations of the strategy “${equations.strategy}”.`
      : "This strategy has no equations here.",
  );
  const limit = equations
    ? ` As n grows, the equations of “${equations.strategy}” give ${equations.limit.toFixed(4)} n.`
    : "";
  put(
    byId("watch-result"),
    element(
      "p",
      {},
      `This game takes ${grouped(rounds)} rounds, or ${(rounds / n).toFixed(4)} n.${limit}`,
    ),
    basisLine({ basis: "conjectured", method: "one game is a measurement, not a theorem" }),
  );
}

/**
 * Stands at the round that the address names. If it names none, the game runs.
 * @param {URLSearchParams} settings
 * @param {boolean} keepStill
 */
function seek(settings, keepStill) {
  if (!shown) return;
  const { rounds } = shown.run;
  if (settings.has("round"))
    return stopAt(Math.max(0, Math.min(Number(settings.get("round")) || 0, rounds)));
  if (keepStill) return stopAt(rounds);
  stopAt(round < rounds ? round : 0);
  const start = performance.now() - (round / rounds) * MILLISECONDS_A_GAME;
  const advance = () => {
    round = Math.min(rounds, (rounds * (performance.now() - start)) / MILLISECONDS_A_GAME);
    running = round < rounds ? requestAnimationFrame(advance) : 0;
    draw();
  };
  running = requestAnimationFrame(advance);
}

/** @param {number} where */
function stopAt(where) {
  cancelAnimationFrame(running);
  [running, round] = [0, where];
  redraw();
}

function draw() {
  if (!shown) return;
  const { run, property } = shown;
  const whole = Math.floor(round);
  drawGrowth(growth, run, property, whole);
  drawCurves(curves, run, whole / run.n);
  slider.valueAsNumber = whole;
  put(byId("measures"), measuresTable(run, whole / run.n));
  put(byId("round-text"), `Round ${grouped(whole)} of ${grouped(run.rounds)}`);
  const action = running ? "Pause" : whole < run.rounds ? "Resume" : "Replay";
  // A new text node under the pointer would swallow a click.
  if (byId("run").textContent !== action) put(byId("run"), action);
}
