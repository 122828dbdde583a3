// The Explore view: the values of a game, following its rules as they are typed.

/** @import { Families } from "../catalogue/families.js" */
/** @import { Layer, Point, Viewport } from "../chart/chart.js" */
/** @import { Fault } from "../reports.js" */
/** @import { Survey } from "./survey.js" */

import { address, go, toggle } from "../address.js";
import { Refusal, recall, settled } from "../api.js";
import { Catalogue } from "../catalogue.js";
import { familiesOf } from "../catalogue/families.js";
import { Chart } from "../chart/chart.js";
import { button, byId, find, onPress, put } from "../dom.js";
import { Editor } from "../editor.js";
import { Form } from "../form.js";
import { Task, afterTyping } from "../task.js";
import { basisLine, openingComment, problem, titleAndRules, withCode } from "../wording.js";
import { showClaim, stopChecking } from "./claim.js";
import { saveBfile, saveCsv, savePng } from "./download.js";
import { clearFacts, showFacts } from "./facts.js";
import { pictureLayer } from "./picture.js";
import { probe, stopProbing } from "./probe.js";
import { showProof, stopProving } from "./proof.js";
import { sequenceLayer } from "./sequence.js";
import { fetchSurvey, subjectOf } from "./survey.js";
import { inTermsOf, sliceName } from "./terms.js";

/** Browsers limit how often the address may change, so it waits for a gesture to rest. */
const REST_MILLISECONDS = 200;
const UNMOVED = { zoom: null, at: null };

/** @type {Record<string, string[] | undefined>} */
const OUTDATED = {
  game: ["zoom", "at", "prove"],
  family: ["zoom", "at", "prove"],
  to: ["zoom", "at"],
};

const form = new Form("explore-form", (name) => OUTDATED[name] ?? []);
const editor = new Editor("explore-game");
const catalogue = new Catalogue("explore-catalogue", ({ game, position }) => {
  // The example shows how many coordinates make the game interesting.
  const rest = /^[\d, ]+$/.test(position) && position.split(/[, ]+/).slice(2).join(" ");
  go({ game, rest: rest || null, family: null, to: null, ...UNMOVED, claim: null, prove: null });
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

/** @type {Record<string, string>} */
let last = {};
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
    withdraw(fields);
    const failure = await settled(load(fields, signal));
    if (failure) refuse(failure.fault, failure.fault.place?.text === fields.game);
  });
  showFindings(settings);
}

export function leave() {
  forgetGesture();
  surveying.stop();
  inquiring.stop();
  stopProbing();
  stopChecking();
  stopProving();
}

/**
 * Takes away at once whatever the new fields would make false.
 * @param {Record<string, string>} fields
 */
function withdraw(fields) {
  shown = null;
  stopProbing();
  setStage("loading");
  put(byId("probe"), "Working…");
  for (const id of ["explore-problem", "explore-basis"]) put(byId(id));
  if (fields.game !== last.game) showTitle({ title: "Explore", rules: "" });
  // The facts are about every position, so only the end of the range leaves them as they are.
  if (Object.keys(fields).some((name) => name !== "to" && fields[name] !== last[name])) {
    inquiring.stop();
    clearFacts("Working…");
  }
  last = fields;
}

/**
 * @param {Record<string, string>} fields
 * @param {AbortSignal} signal
 */
async function load(fields, signal) {
  catalogue.show(fields.game);
  await afterTyping(signal);
  const game = await settled(recall("game", { game: fields.game }, signal));
  if (game instanceof Refusal) return refuse(game.fault, true);
  editor.mark(null);
  const { title, rules } = titleAndRules(game);
  showTitle({ title, rules: openingComment(fields.game) || rules });
  byId("slice").hidden = game.shape === "other" || (game.coordinates ?? 3) < 3;
  byId("family").hidden = game.shape !== "other";
  showFamilies(undefined);
  const families = game.shape === "other" ? await familiesOf(fields.game, signal) : undefined;
  showFamilies(families);
  const subject = await subjectOf(game, families, fields, signal);
  find("explore-to", HTMLInputElement).placeholder = subject.range.to;
  const survey = await fetchSurvey(game.name, subject, signal);
  find("explore-to", HTMLInputElement).placeholder = survey.subject.range.to;
  shown = { survey, layers: new Map() };
  const { basis, method, stopped } = survey.grounds;
  const grounds = { basis, method, stopped: stopped && inTermsOf(subject, stopped) };
  put(byId("explore-basis"), basisLine(grounds));
  setStage("ready");
  showFindings(address().settings);
  inquiring.start(subject.about, (signal) => {
    clearFacts("Working…");
    return showFacts(subject, signal);
  });
}

/** @param {{ title: string, rules: string }} words */
function showTitle({ title, rules }) {
  put(byId("explore-title"), title);
  put(byId("explore-rules"), ...withCode(rules));
}

/** @param {Families | undefined} families */
function showFamilies(families) {
  find("explore-family", HTMLInputElement).placeholder = families?.one ?? "";
  const choices = families ? Object.entries({ "One size": "", "Two sizes": families.two }) : [];
  put(
    byId("families"),
    ...choices.map(([text, family]) =>
      button({}, () => go({ family: family || null, to: null, ...UNMOVED, prove: null }), text),
    ),
  );
}

/** @param {"loading" | "ready" | "faulty" | "empty"} stage */
function setStage(stage) {
  const drawing = byId("drawing");
  if (stage !== "loading") drawing.hidden = stage === "empty";
  drawing.inert = stage !== "ready";
  drawing.ariaBusy = String(stage === "loading");
  drawing.classList.toggle("stale", stage === "faulty");
}

/**
 * While the rules are at fault, as they are halfway through typing, the last plot stays, dimmed.
 * @param {Fault} fault
 * @param {boolean} inRules
 */
function refuse(fault, inRules) {
  editor.mark(inRules ? fault : null);
  put(byId("explore-problem"), !inRules && problem(fault));
  put(byId("probe"), "This is the last plot, until the rules are mended.");
  setStage(inRules && !byId("drawing").hidden && chart.hasLayer ? "faulty" : "empty");
  inquiring.stop();
  clearFacts("Nothing to show yet.");
}

/** @param {URLSearchParams} settings */
function showFindings(settings) {
  const subject = shown?.survey.subject ?? null;
  showClaim(settings, subject);
  showProof(settings, subject);
  showChart(settings);
}

/** @param {URLSearchParams} settings */
function showChart(settings) {
  if (!shown) return;
  const { survey, layers } = shown;
  const losingOnly = settings.has("losing");
  const layer =
    layers.get(losingOnly) ??
    (survey.table
      ? pictureLayer(survey.table, survey.names, sliceName(survey.fixed), losingOnly)
      : sequenceLayer(
          survey.sequence ?? [],
          survey.subject.letter ? `${survey.names[0]} in ${survey.subject.about.family}` : "heap",
        ));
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
