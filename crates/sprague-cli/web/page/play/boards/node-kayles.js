// Node-Kayles. The code of a move is the number of its vertex in the graph at the start.

/** @import { Graph, Reading } from "../../reports.js" */
/** @import { Board, Player } from "./index.js" */

import { Refusal, recall, settled } from "../../api.js";
import { button, classes, element } from "../../dom.js";
import { drawGraph, fitted, without, writeGraph } from "./graph.js";
import { drawGraphEditor } from "./graph-editor.js";

const MAX_VERTICES = 64;
const PICK = "pick ";

/**
 * @param {Reading} reading
 * @param {AbortSignal} signal
 */
export async function openNodeKayles({ parts }, signal) {
  if (parts.length !== 1 || parts[0].game.name !== "node-kayles") return null;
  const graph = await settled(recall("graph", { graph: parts[0].text }, signal));
  if (graph instanceof Refusal || !graph.places || graph.names.length > MAX_VERTICES) return null;
  return nodeKayles(graph, fitted(graph.places), new Set(), new Map());
}

/**
 * @param {Graph} graph
 * @param {number[][]} places
 * @param {Set<number>} gone
 * @param {Map<number, Player>} picks
 * @returns {Board}
 */
function nodeKayles(graph, places, gone, picks) {
  return {
    position: writeGraph(without(graph, gone)),
    instructions:
      "Pick a vertex: it goes, with its neighbours. With a keyboard: arrows move, Enter picks.",

    after(code, by) {
      const vertex = Number(code);
      if (graph.names[vertex] === undefined || gone.has(vertex)) return null;
      const around = graph.edges.filter((edge) => edge.includes(vertex)).flat();
      return nodeKayles(
        graph,
        places,
        new Set([...gone, vertex, ...around]),
        new Map(picks).set(vertex, by),
      );
    },

    codeOf({ text }) {
      const vertex = graph.names.findIndex((name) => text === PICK + name);
      return vertex < 0 ? null : String(vertex);
    },

    draw: ({ hint, play }) =>
      drawGraph(graph, places, gone, (name, vertex) => {
        const [code, picker] = [String(vertex), picks.get(vertex)];
        if (gone.has(vertex))
          return element(
            "span",
            { class: classes("gone", picker && `taken ${picker}`), "aria-hidden": true },
            name,
          );
        return button(
          { class: classes(code === hint && "hinted"), "data-key": code },
          () => play(code),
          name,
        );
      }),

    drawEditor: (change) => drawGraphEditor(graph, places, change),
  };
}
