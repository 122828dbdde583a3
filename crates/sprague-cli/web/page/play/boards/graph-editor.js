// Edits a graph by pressing its vertices. Every change is written back as the position's text.

/** @import { Graph } from "../../reports.js" */

import { button, element } from "../../dom.js";
import { drawGraph, lastDrawn, without, writeGraph } from "./graph.js";
import { range } from "./numbers.js";

/**
 * @param {Graph} graph
 * @param {number[][]} places
 * @param {(position: string) => void} write
 */
export function drawGraphEditor(graph, places, write) {
  const change = (/** @type {Graph} */ changed) => write(writeGraph(changed));
  /** @type {number | null} */
  let chosen = null;
  const remove = button(
    { id: "remove-vertex", "aria-disabled": true },
    () => chosen !== null && change(without(graph, new Set([chosen]))),
    "Remove vertex",
  );
  /** @param {number} vertex */
  const press = (vertex) => {
    if (chosen !== null && chosen !== vertex) return change(toggled(graph, chosen, vertex));
    chosen = chosen === null ? vertex : null;
    vertices[vertex].ariaPressed = String(chosen !== null);
    remove.ariaDisabled = String(chosen === null);
  };
  const vertices = graph.names.map((name, vertex) =>
    button({ "data-key": name, "aria-pressed": false }, () => press(vertex), name),
  );

  const field = element("input", {
    id: "new-vertex",
    "aria-label": "Name of a new vertex",
    placeholder: unusedName(graph),
    autocomplete: "off",
  });
  const tools = element(
    "form",
    { class: "toolbar" },
    field,
    element("button", { id: "add-vertex" }, "Add vertex"),
    remove,
  );
  tools.addEventListener("submit", (event) => {
    event.preventDefault();
    const name = field.value.trim() || field.placeholder;
    field.setCustomValidity(graph.names.includes(name) ? "A vertex has this name already." : "");
    if (field.reportValidity()) change({ ...graph, names: [...graph.names, name] });
  });
  field.addEventListener("input", () => field.setCustomValidity(""));
  return element(
    "div",
    {},
    drawGraph(graph, asBefore(graph) ?? places, new Set(), (_, vertex) => vertices[vertex]),
    tools,
  );
}

/**
 * While a graph is edited its vertices stay put, and a new one goes where there is most room.
 * Null if this is another graph.
 * @param {Graph} graph
 */
function asBefore({ names }) {
  const taken = names.map((name) => lastDrawn.get(name)).filter((place) => place !== undefined);
  if (names.length - taken.length > 1) return null;
  const room = (/** @type {number[]} */ [x, y]) =>
    Math.min(...taken.map(([a, b]) => Math.hypot(x - a, y - b)));
  const spots = range(49).map((spot) => [(spot % 7) / 6, Math.floor(spot / 7) / 6]);
  const emptiest = spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
  return names.map((name) => lastDrawn.get(name) ?? emptiest);
}

/**
 * The graph with an edge added, or taken away if it is there.
 * @param {Graph} graph
 * @param {number} a
 * @param {number} b
 * @returns {Graph}
 */
function toggled({ names, edges }, a, b) {
  const others = edges.filter((edge) => !(edge.includes(a) && edge.includes(b)));
  return { names, edges: others.length < edges.length ? others : [...edges, [a, b]] };
}

/** @param {Graph} graph */
function unusedName({ names }) {
  let number = names.length;
  while (names.includes(String(number))) number += 1;
  return String(number);
}
