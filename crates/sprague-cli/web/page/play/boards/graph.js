// A graph or a digraph, with marks, numbers and tokens on its vertices.

/** @import { Link, Spot } from "../turn.js" */
/** @typedef {{ spots: Pick<Spot, "name" | "mark" | "tokens" | "x" | "y">[], links: Link[], directed: boolean }} Graph */

import { classes, element, shape, styled } from "../../dom.js";
import { edgePaths, loopPaths, vertexRadius } from "./edges.js";

/** A longer name stands under its vertex. */
const LONGEST_INSIDE = 4;

/**
 * @param {Graph} graph
 * @param {(vertex: number) => HTMLElement} drawVertex
 * @param {number[][]} hinted The ends of each edge to be marked.
 * @param {(ends: number[]) => void} [pressEdge]
 */
export function drawGraph(graph, drawVertex, hinted, pressEdge) {
  const { spots, links } = graph;
  const radius = vertexRadius(spots, links);
  const [[left, width], [top, height]] = /** @type {const} */ (["x", "y"]).map((axis) => {
    const values = spots.map((spot) => spot[axis]);
    const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
    return [least - 2 * radius, most - least + 4 * radius];
  });
  const edges = drawEdges(graph, radius, hinted, pressEdge);
  const vertices = spots.map(({ name, mark, tokens, x, y }, vertex) => {
    const node = drawVertex(vertex);
    const inside = mark || (isNamedBelow(spots[vertex]) ? "" : name);
    node.title = description(graph, vertex);
    node.classList.add("vertex");
    node.classList.toggle("marked", mark !== "");
    node.append(inside);
    if (isNamedBelow(spots[vertex])) node.append(element("small", {}, name));
    if (tokens)
      node.append(
        element("span", { class: "tokens" }, ...tokens.map((it) => element("b", {}, it))),
      );
    const place = { left: `${(100 * (x - left)) / width}%`, top: `${(100 * (y - top)) / height}%` };
    return styled(node, { ...place, "--letters": Math.max(2.4, [...inside].length) });
  });
  const viewBox = `${left} ${top} ${width} ${height}`;
  const lines = shape("svg", { viewBox, "aria-hidden": true }, ...edges);
  const attributes = { class: "graph", role: "group", "aria-label": "Graph" };
  const sizes = { "--width": width, "--height": height, "--diameter": 2 * radius };
  return styled(element("div", attributes, lines, ...vertices), sizes);
}

/** @param {Pick<Spot, "name" | "mark">} spot */
function isNamedBelow({ name, mark }) {
  return mark !== "" || [...name].length > LONGEST_INSIDE;
}

/**
 * The directions from a vertex that its edges and its labels take, as angles.
 * @param {Omit<Graph, "directed">} graph
 * @param {number} vertex
 */
function takenSides({ spots, links }, vertex) {
  const centre = spots[vertex];
  const edges = links
    .filter(({ from, to }) => (from === vertex) !== (to === vertex))
    .map(({ from, to }) => spots[from === vertex ? to : from])
    .map(({ x, y }) => Math.atan2(y - centre.y, x - centre.x));
  const below = isNamedBelow(centre) ? [Math.PI / 2] : [];
  const above = spots.some(({ tokens }) => tokens) ? [-Math.PI / 2] : [];
  return [...edges, ...below, ...above];
}

/**
 * @param {Graph} graph
 * @param {number} vertex
 */
function description({ spots, links, directed }, vertex) {
  const ends = links.flatMap(({ from, to, gone }) => {
    if (gone) return [];
    return from === vertex ? to : to === vertex && !directed ? from : [];
  });
  const names = [...new Set(ends)].map((end) => spots[end].name).join(", ");
  return spots[vertex].name + (names && `, ${directed ? "leading" : "joined"} to ${names}`);
}

/**
 * @param {Graph} graph
 * @param {number} radius
 * @param {number[][]} hinted
 * @param {(ends: number[]) => void} [pressEdge]
 */
function drawEdges({ spots, links, directed }, radius, hinted, pressEdge) {
  const key = (/** @type {Omit<Link, "gone">} */ { from, to }) => String([from, to].sort());
  /** @type {Map<string, Link[]>} */
  const bundles = new Map();
  for (const link of links) bundles.set(key(link), [...(bundles.get(key(link)) ?? []), link]);
  return [...bundles.values()].flatMap((bundle) => {
    const [first, second] = bundle;
    // Of repeated edges, the last are the first to go.
    const count = hinted.filter(([from, to]) => key({ from, to }) === key(first)).length;
    const marked = bundle
      .filter(({ gone }) => !gone)
      .reverse()
      .slice(0, count);
    // Arcs both ways are one plain edge.
    const isTwoWay =
      directed &&
      first.from !== first.to &&
      second?.from === first.to &&
      second.gone === first.gone;
    return (isTwoWay ? [first] : bundle).map(({ from, to, gone }, place, { length }) => {
      const side = (2 * place + 1 - length) / length;
      const { line, arrow } =
        from === to
          ? loopPaths(spots[from], takenSides({ spots, links }, from), radius, side)
          : edgePaths(spots[from], spots[to], spots, radius, from < to ? side : -side);
      const isHinted = isTwoWay ? marked.length > 0 : marked.includes(bundle[place]);
      const edge = shape(
        "g",
        { class: classes("edge", gone && "gone", isHinted && "marked") },
        shape("path", { class: "line", d: line }),
      );
      if (directed && !isTwoWay) edge.append(shape("path", { class: "arrow", d: arrow }));
      if (pressEdge && !gone) {
        edge.append(shape("path", { class: "handle", d: line }));
        edge.addEventListener("click", () => pressEdge([...new Set([from, to])]));
      }
      return edge;
    });
  });
}
