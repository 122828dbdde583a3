// The measures of one game over time, beside the solution of the differential equations.

/** @import { Run, Trajectory } from "../reports.js" */

import { Frame, blank } from "../chart/axes.js";
import { element, styled } from "../dom.js";
import { colour } from "../theme.js";

const COLOURS = ["blue", "mark", "green", "purple", "ink"];

/**
 * Each curve is named at its highest point, so its colour is not needed to tell it.
 * @param {HTMLCanvasElement} canvas
 * @param {Run} run
 * @param {number} time In rounds per vertex.
 */
export function drawCurves(canvas, { trajectory, equations, rounds, n }, time) {
  const pen = blank(canvas);
  const end = Math.max(rounds / n, equations?.limit ?? 0);
  const top = Math.max(1, ...trajectory.rows.flatMap(([, values]) => values));
  const across = { from: 0, to: end * 1.02, name: "rounds per vertex" };
  const frame = new Frame(canvas, across, {
    from: 0,
    to: top * 1.08,
    name: "share of the vertices",
  });
  frame.drawAxes(pen);
  /** @type {(points: number[][], lineWidth: number, dashes: number[]) => void} */
  const stroke = (points, lineWidth, dashes) => {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(frame.x(x), frame.y(y));
    pen.setLineDash(dashes);
    Object.assign(pen, { lineWidth, lineJoin: "round" }).stroke();
  };
  trajectory.names.forEach((name, index) => {
    const [played, solved] = [curve(trajectory, name), curve(equations?.trajectory, name)];
    pen.strokeStyle = colour(COLOURS[index % COLOURS.length]);
    stroke(solved, 1.25, [5, 4]);
    stroke(
      played.filter(([when]) => when <= time),
      2.5,
      [],
    );
    const [x, y] = (solved.length > 0 ? solved : played).reduce((best, point) =>
      point[1] > best[1] ? point : best,
    );
    pen.fillStyle = colour("ink");
    pen.textAlign = x > 0.8 * end ? "right" : x < 0.1 * end ? "left" : "center";
    pen.fillText(name, frame.x(x) + (x < 0.1 * end ? 14 : 0), frame.y(y) - 12);
  });
}

/**
 * The same in numbers, at one time.
 * @param {Run} run
 * @param {number} time
 */
export function measuresTable({ trajectory, equations }, time) {
  const rows = trajectory.names.map((name, index) => {
    const swatch = styled(element("span", { class: "swatch" }), {
      background: `var(--${COLOURS[index % COLOURS.length]})`,
    });
    const cells = [trajectory, equations?.trajectory].map((source) =>
      element("td", {}, valueAt(curve(source, name), time)?.toFixed(3) ?? "none"),
    );
    return element("tr", {}, element("th", { scope: "row" }, swatch, name), ...cells);
  });
  const heads = ["measure", "this game", "equations"].map((text) => element("th", {}, text));
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...heads)),
    element("tbody", {}, ...rows),
  );
}

/**
 * @param {Trajectory | undefined} trajectory
 * @param {string} name
 */
function curve(trajectory, name) {
  const column = trajectory?.names.indexOf(name) ?? -1;
  return trajectory && column >= 0
    ? trajectory.rows.map(([time, values]) => [time, values[column]])
    : [];
}

/**
 * @param {number[][]} points
 * @param {number} time
 */
function valueAt(points, time) {
  const next = points.findIndex(([when]) => when > time);
  if (next <= 0) return points.at(next)?.[1];
  const [[start, from], [end, to]] = points.slice(next - 1);
  return Math.max(0, from + ((to - from) * (time - start)) / (end - start));
}
