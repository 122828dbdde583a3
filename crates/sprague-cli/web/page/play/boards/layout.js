// Places the vertices of a graph so that distances on the page follow distances along edges. This
// is stress majorisation, from a few fixed starts, so one graph always looks the same.

/** @import { Graph } from "../../reports.js" */

import { range } from "./numbers.js";

const SWEEPS = 120;
const STARTS = 6;

/** @type {WeakMap<Graph, number[][]>} */
const finished = new WeakMap();
/** @type {Map<string, number[]>} */
let lastShown = new Map();

/**
 * The place of each vertex in the unit square.
 * @param {Graph} graph
 */
export function layOut(graph) {
  const places = finished.get(graph) ?? fitted(leastStressed(distances(graph)), graph.edges[0]);
  finished.set(graph, places);
  return shown(graph, places);
}

/**
 * Keeps the vertices where they last stood, and puts a new one where there is most room.
 * @param {Graph} graph
 */
export function layOutAsBefore(graph) {
  if (graph.names.filter((name) => !lastShown.has(name)).length > 1) return layOut(graph);
  const taken = graph.names
    .map((name) => lastShown.get(name))
    .filter((place) => place !== undefined);
  const room = (/** @type {number[]} */ [x, y]) =>
    Math.min(...taken.map(([a, b]) => Math.hypot(x - a, y - b)));
  const spots = range(49).map((spot) => [(spot % 7) / 6, Math.floor(spot / 7) / 6]);
  const emptiest = spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
  return shown(
    graph,
    graph.names.map((name) => lastShown.get(name) ?? emptiest),
  );
}

/**
 * @param {Graph} graph
 * @param {number[][]} places
 */
function shown({ names }, places) {
  lastShown = new Map(names.map((name, vertex) => [name, places[vertex]]));
  return places;
}

/**
 * Vertices that no path joins count as a little further apart than most that one does.
 * @param {Graph} graph
 */
function distances({ names, edges }) {
  const vertices = range(names.length);
  const apart = vertices.map((a) => vertices.map((b) => (a === b ? 0 : Infinity)));
  for (const [a, b] of edges) apart[a][b] = apart[b][a] = 1;
  for (const via of vertices) {
    for (const row of apart)
      for (const b of vertices) row[b] = Math.min(row[b], row[via] + apart[via][b]);
  }
  const far = 1.5 + Math.max(0, ...apart.flat().filter(Number.isFinite)) / 2;
  return apart.map((row) => row.map((distance) => (distance < Infinity ? distance : far)));
}

/** @param {number[][]} apart */
function leastStressed(apart) {
  const attempts = range(STARTS).map((start) => {
    const turn = start === 0 ? (2 * Math.PI) / apart.length : start * 1.1;
    const places = apart.map((_, vertex) => [Math.cos(vertex * turn), Math.sin(vertex * turn)]);
    let stress = 0;
    for (let sweep = 0; sweep < SWEEPS && apart.length > 1; sweep++) stress = relax(places, apart);
    return { places, stress };
  });
  return attempts.reduce((best, attempt) => (attempt.stress < 0.99 * best.stress ? attempt : best))
    .places;
}

/**
 * Moves each vertex to where the others would have it, and returns the stress that it met.
 * @param {number[][]} places
 * @param {number[][]} apart
 */
function relax(places, apart) {
  let stress = 0;
  places.forEach(([x, y], vertex) => {
    let [sumX, sumY, weights] = [0, 0, 0];
    for (let other = 0; other < places.length; other++) {
      if (other === vertex) continue;
      const [wanted, [otherX, otherY]] = [apart[vertex][other], places[other]];
      const [length, weight] = [Math.hypot(x - otherX, y - otherY) || 1e-9, wanted ** -2];
      sumX += weight * (otherX + (wanted * (x - otherX)) / length);
      sumY += weight * (otherY + (wanted * (y - otherY)) / length);
      weights += weight;
      stress += weight * (length - wanted) ** 2;
    }
    places[vertex] = [sumX / weights, sumY / weights];
  });
  return stress;
}

/**
 * Turns the drawing to make one edge level, and centres it in the unit square.
 * @param {number[][]} places
 * @param {number[] | undefined} edge
 */
function fitted(places, edge) {
  const [from, to] = edge?.map((end) => places[end]) ?? [];
  const angle = edge ? Math.atan2(to[1] - from[1], to[0] - from[0]) : 0;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turned = places.map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
  const [low, high] = [Math.min, Math.max].map((end) =>
    [0, 1].map((axis) => end(...turned.map((place) => place[axis]))),
  );
  const side = Math.max(high[0] - low[0], high[1] - low[1]) || 1;
  return turned.map((place) =>
    place.map((value, axis) => 0.5 + (value - (low[axis] + high[axis]) / 2) / side),
  );
}
