// Graphs: cutting them down, writing them for the server, and drawing them.

/** @import { Graph } from "../../reports.js" */

import { element, styled } from "../../dom.js";

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {Graph} graph
 * @param {Set<number>} gone
 * @returns {Graph}
 */
export function without({ names, edges }, gone) {
  const left = names.filter((_, vertex) => !gone.has(vertex));
  const kept = edges.filter((edge) => !edge.some((end) => gone.has(end)));
  return {
    names: left,
    edges: kept.map(([a, b]) => [left.indexOf(names[a]), left.indexOf(names[b])]),
  };
}

/** @param {Graph} graph */
export function writeGraph({ names, edges }) {
  const words = names.map((name) =>
    /^(?!without$)\w+$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`,
  );
  if (names.length === 0) return "empty:0";
  if (edges.length === 0) return `vertices:${words.join(",")}`;
  const joined = new Set(edges.flat());
  const lone = words.filter((_, vertex) => !joined.has(vertex));
  return [...edges.map(([a, b]) => `${words[a]}-${words[b]}`), ...lone].join(", ");
}

/**
 * The server's places, centred in the unit square.
 * @param {number[][]} places
 */
export function fitted(places) {
  const extent = [0, 1].map((axis) => Math.max(0, ...places.map((place) => place[axis])));
  const side = Math.max(...extent) || 1;
  return places.map((place) => place.map((value, axis) => 0.5 + (value - extent[axis] / 2) / side));
}

/**
 * Where each vertex of the last graph was drawn, by its name.
 * @type {Map<string, number[]>}
 */
export const lastDrawn = new Map();

/**
 * @param {Graph} graph
 * @param {number[][]} places In the unit square.
 * @param {Set<number>} gone
 * @param {(name: string, vertex: number) => HTMLElement} drawVertex
 */
export function drawGraph({ names, edges }, places, gone, drawVertex) {
  lastDrawn.clear();
  names.forEach((name, vertex) => lastDrawn.set(name, places[vertex]));
  const lines = document.createElementNS(SVG, "svg");
  lines.ariaHidden = "true";
  for (const [a, b] of edges) {
    const line = lines.appendChild(document.createElementNS(SVG, "line"));
    const ends = { x1: places[a][0], y1: places[a][1], x2: places[b][0], y2: places[b][1] };
    for (const [name, share] of Object.entries(ends)) line.setAttribute(name, `${100 * share}%`);
    line.classList.toggle("gone", gone.has(a) || gone.has(b));
  }
  const vertices = names.map((name, vertex) => {
    const node = drawVertex(name, vertex);
    const around = edges.filter((edge) => edge.includes(vertex)).map(([a, b]) => a + b - vertex);
    const neighbours = around.filter((other) => !gone.has(other)).map((other) => names[other]);
    node.title = neighbours.length > 0 ? `${name}, joined to ${neighbours.join(", ")}` : name;
    node.classList.add("vertex");
    return styled(node, {
      left: `${100 * places[vertex][0]}%`,
      top: `${100 * places[vertex][1]}%`,
    });
  });
  const drawing = element(
    "div",
    { class: "graph", role: "group", "aria-label": "Graph" },
    lines,
    ...vertices,
  );
  return styled(drawing, { "--size": names.length > 24 ? "1.7rem" : "2.4rem" });
}
