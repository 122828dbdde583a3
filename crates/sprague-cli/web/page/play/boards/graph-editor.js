// Edits a graph by pressing its vertices. Every change is written back as the position's text.

/** @import { Graph } from "../../reports.js" */

import { button, element } from "../../dom.js";
import { drawGraph, without, writeGraph } from "./graph.js";
import { layOutAsBefore } from "./layout.js";

/**
 * @param {Graph} graph
 * @param {(position: string) => void} write
 */
export function drawGraphEditor(graph, write) {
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
    drawGraph(graph, layOutAsBefore(graph), new Set(), (_, vertex) => vertices[vertex]),
    tools,
  );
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
