// The Explore view: the values of a game, following its rules as they are typed.

/** @import { Layer, Point, Viewport } from "../chart/chart.js" */
/** @import { Fault } from "../reports.js" */
/** @import { Subject, Survey } from "./survey.js" */

import { address, go, toggle } from "../address.js";
import { Refusal, recall, settled } from "../api.js";
import { Catalogue } from "../catalogue.js";
import { Chart } from "../chart/chart.js";
import { byId, find, onPress, put } from "../dom.js";
import { Editor } from "../editor.js";
import { Form } from "../form.js";
import { Task, afterTyping } from "../task.js";
import { basisLine, problem, titleAndRules } from "../wording.js";
import { showClaim, stopChecking } from "./claim.js";
import { saveBfile, saveCsv, savePng } from "./download.js";
import { clearFacts, showFacts } from "./facts.js";
import { pictureLayer } from "./picture.js";
import { probe, stopProbing } from "./probe.js";
import { sequenceLayer } from "./sequence.js";
import { fetchSurvey, subjectOf } from "./survey.js";

/** Browsers limit how often the address may change, so it waits for a gesture to rest. */
const REST_MILLISECONDS = 200;

const form = new Form("explore-form", (name) =>
  name === "game" || name === "to" ? ["zoom", "at"] : [],
);
const editor = new Editor("explore-game");
const catalogue = new Catalogue("explore-catalogue", ({ game, position }) => {
  // The example shows how many coordinates make the game interesting.
  const rest = /^[\d, ]+$/.test(position) && position.split(/[, ]+/).slice(2).join(" ");
  go({ game, rest: rest || null, family: null, to: null, zoom: null, at: null, claim: null });
});
const chart = new Chart(find("chart", HTMLCanvasElement), {
  moved: (viewport) => remember("zoom", viewport && [viewport.x, viewport.y, viewport.span]),
  hovered: (point) => shown && probe(chart, shown.survey, point ?? chosen),
  chosen(point) {
    chosen = point;
    if (shown) probe(chart, shown.survey, point);
    remember("at", point);
  },
});
const [surveying, inquiring] = [new Task(), new Task()];

/** @type {Subject | null} */
let target = null;
/** @type {{ survey: Survey, layers: Map<boolean, Layer> } | null} */
let shown = null;
/** @type {Point | null} */
let chosen = null;
/** @type {Record<string, string | null>} */
let unsaved = {};
let restTimer = 0;

onPress("zoom-in", () => chart.zoom(2));
onPress("zoom-out", () => chart.zoom(0.5));
onPress("zoom-fit", () => chart.zoom(0));
onPress("losing-only", () => toggle("losing"));
onPress("save-csv", () => shown && saveCsv(shown.survey));
onPress("save-bfile", () => {
  const why = shown && saveBfile(shown.survey);
  if (!why) return;
  const message = `the OEIS would not accept this b-file: ${why}`;
  put(byId("explore-problem"), problem({ kind: "input", message, help: "save it as CSV" }));
});
onPress("save-png", () => shown && savePng(shown.survey, chart.canvas));

/** @param {URLSearchParams} settings */
export function show(settings) {
  forgetGesture();
  const fields = form.show(settings);
  editor.refresh();
  surveying.start(fields, async (signal) => {
    target = null;
    byId("drawing").ariaBusy = "true";
    await load(fields, signal);
    byId("drawing").ariaBusy = "false";
  });
  showClaim(settings, target);
  if (target) showChart(settings);
}

export function leave() {
  forgetGesture();
  surveying.stop();
  inquiring.stop();
  stopProbing();
  stopChecking();
}

/**
 * @param {Record<string, string>} typed
 * @param {AbortSignal} signal
 */
async function load(typed, signal) {
  catalogue.show(typed.game);
  await afterTyping(signal);
  const game = await settled(recall("game", { game: typed.game }, signal));
  if (game instanceof Refusal) return refuse(game.fault, true);
  const subject = subjectOf(game, typed);
  // Work on another game would only slow the plot down.
  if (JSON.stringify(subject.about) !== JSON.stringify(shown?.survey.subject.about))
    inquiring.stop();
  const survey = await settled(fetchSurvey(game.name, subject, signal));
  const { title, rules } = titleAndRules(game);
  put(byId("explore-title"), title);
  put(byId("explore-rules"), rules);
  find("explore-to", HTMLInputElement).placeholder = subject.to;
  find("explore-family", HTMLInputElement).placeholder = subject.about.family ?? "";
  byId("family").hidden = game.shape !== "other";
  byId("slice").hidden = game.shape === "other" || (game.coordinates ?? 3) < 3;
  if (survey instanceof Refusal)
    return refuse(survey.fault, survey.fault.place?.text === typed.game);
  [target, shown] = [subject, { survey, layers: new Map() }];
  editor.mark(null);
  put(byId("explore-problem"));
  put(byId("explore-basis"), basisLine(survey.grounds));
  byId("drawing").hidden = false;
  byId("figure").inert = false;
  byId("figure").classList.remove("stale");
  showChart(address().settings);
  showClaim(address().settings, target);
  inquiring.start(subject.about, (signal) => {
    clearFacts("Working…");
    return showFacts(subject, signal);
  });
}

/**
 * While the rules are at fault, as they are halfway through typing, the last plot stays, dimmed.
 * @param {Fault} fault
 * @param {boolean} inRules
 */
function refuse(fault, inRules) {
  const keepsPlot = inRules && shown !== null;
  if (!keepsPlot) shown = null;
  editor.mark(inRules ? fault : null);
  put(byId("explore-problem"), !inRules && problem(fault));
  byId("drawing").hidden = !keepsPlot;
  byId("figure").inert = keepsPlot;
  byId("figure").classList.toggle("stale", keepsPlot);
  inquiring.stop();
  clearFacts("Nothing to show yet.");
}

/** @param {URLSearchParams} settings */
function showChart(settings) {
  if (!shown) return;
  const { survey, layers } = shown;
  const losingOnly = settings.has("losing");
  const layer =
    layers.get(losingOnly) ??
    (survey.table
      ? pictureLayer(survey.table, survey.names, losingOnly)
      : sequenceLayer(survey.sequence ?? []));
  layers.set(losingOnly, layer);
  Object.assign(byId("losing-only"), { hidden: !survey.table, ariaPressed: String(losingOnly) });
  chart.show(layer, viewportIn(settings));
  chosen = numbersIn(settings, "at");
  probe(chart, survey, chosen);
}

/**
 * @param {URLSearchParams} settings
 * @returns {Viewport | null}
 */
function viewportIn(settings) {
  const [x, y, span] = numbersIn(settings, "zoom") ?? [];
  return span > 0 ? { x, y, span } : null;
}

/**
 * @param {URLSearchParams} settings
 * @param {string} name
 */
function numbersIn(settings, name) {
  const numbers = settings.get(name)?.split("_").map(Number);
  return numbers?.every(Number.isFinite) ? numbers : null;
}

/**
 * @param {string} name
 * @param {number[] | null} numbers
 */
function remember(name, numbers) {
  unsaved[name] = numbers && numbers.map((number) => Number(number.toFixed(2))).join("_");
  clearTimeout(restTimer);
  restTimer = setTimeout(() => go(unsaved, "looking"), REST_MILLISECONDS);
}

function forgetGesture() {
  clearTimeout(restTimer);
  unsaved = {};
}
