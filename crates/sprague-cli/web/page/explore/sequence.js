// The plot of a one-heap game's values.

/** @import { Layer } from "../chart/chart.js" */
/** @import { Value } from "../reports.js" */

import { Frame, penOf } from "../chart/axes.js";
import { channels, colour } from "../theme.js";

/** With more in view, values are counted into pixels, which takes a few nanoseconds each. */
const MAX_DOTS = 3000;
const scratch = document.createElement("canvas");

/**
 * @param {Value[]} listed
 * @returns {Layer}
 */
export function sequenceLayer(listed) {
  const values = new Float64Array(listed.length);
  for (let heap = 0; heap < values.length; heap++) values[heap] = Number(listed[heap] ?? NaN);
  /** @type {(from: number, to: number) => number[]} */
  const heapsBetween = (from, to) => [
    Math.max(0, Math.ceil(from)),
    Math.min(values.length, Math.floor(to) + 1),
  ];
  return {
    dimensions: 1,
    size: values.length,
    place: ([heap]) => [heap, values[heap]],

    frame(canvas, { x, span }) {
      const margin = 0.5 + span / 200;
      const across = { from: x - margin, to: x + span - 1 + margin, name: "heap", whole: true };
      const [from, to] = levels(values.subarray(...heapsBetween(across.from, across.to)));
      return new Frame(canvas, across, { from, to, name: "value", whole: true });
    },

    paint(pen, frame) {
      const [first, end] = heapsBetween(frame.across.from, frame.across.to);
      const paint = end - first > MAX_DOTS ? paintDensity : paintDots;
      frame.clipped(pen, () => paint(pen, frame, values.subarray(first, end), first));
      frame.drawLegend(pen, [
        { colours: [colour("mark")], text: "losing (0)" },
        { colours: [colour("blue")], text: "winning" },
      ]);
    },
  };
}

/**
 * The range of the upright axis. It starts at zero unless all values are far above.
 * @param {Float64Array} values
 */
function levels(values) {
  let [least, most] = [Infinity, 1];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value < least) least = value;
    if (value > most && value < Infinity) most = value;
  }
  const from = least > most / 2 && least < most ? least : 0;
  return [from - (most - from) / 25, most + (most - from) / 25];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Frame} frame
 * @param {Float64Array} values
 * @param {number} first The heap of the first value.
 */
function paintDots(pen, frame, values, first) {
  const radius = Math.max(1.5, Math.min(5, 1.6 + frame.xScale / 3));
  values.forEach((value, index) => {
    pen.fillStyle = colour(value === 0 ? "mark" : "blue");
    pen.beginPath();
    pen.arc(frame.x(first + index), frame.y(value), radius, 0, 2 * Math.PI);
    pen.fill();
  });
}

/** @type {typeof paintDots} */
function paintDensity(pen, frame, values, first) {
  const grain = values.length > 50_000 && frame.yScale < 3 ? 1 : 2;
  const [width, height] = [Math.ceil(frame.width / grain), Math.ceil(frame.height / grain)];
  const [left, top] = [(frame.x(first) - frame.left) / grain, (frame.y(0) - frame.top) / grain];
  const [xScale, yScale] = [frame.xScale / grain, frame.yScale / grain];
  const image = new ImageData(width, height);
  const { data } = image;
  const [[red, green, blue], losing] = [channels("blue"), channels("mark")];
  const zeros = [];
  for (let index = 0; index < values.length; index++) {
    const row = top - values[index] * yScale;
    if (!(row >= 0)) continue;
    const pixel = 4 * ((row | 0) * width + ((left + index * xScale) | 0));
    if (values[index] === 0) zeros.push(pixel);
    if (data[pixel + 3] === 0) {
      data[pixel] = red;
      data[pixel + 1] = green;
      data[pixel + 2] = blue;
      data[pixel + 3] = 110;
    }
    data[pixel + 3] += 20;
  }
  for (const pixel of new Set(zeros)) if (pixel < data.length) data.set([...losing, 255], pixel);
  penOf(Object.assign(scratch, { width, height })).putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(scratch, frame.left, frame.top, width * grain, height * grain);
}
