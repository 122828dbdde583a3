// The picture of a game's values over two coordinates, with one pixel of an image for each.

/** @import { Layer } from "../chart/chart.js" */
/** @import { Value } from "../reports.js" */

import { Frame, penOf } from "../chart/axes.js";
import { channels, colour } from "../theme.js";
import { grouped } from "../wording.js";

/** From dark to light, so that the order shows without any sense of colour. */
const SCALE = [
  [20, 28, 70],
  [33, 76, 140],
  [38, 134, 170],
  [108, 196, 190],
  [226, 244, 226],
];
const SHADES = Array.from({ length: 256 }, (_, level) => {
  const along = (level / 256) * (SCALE.length - 1);
  const [from, to] = SCALE.slice(Math.floor(along));
  return from.map((channel, index) => Math.round(channel + (to[index] - channel) * (along % 1)));
});
const MAX_ENLARGED = 20_000;

/**
 * @param {Value[][]} values The first coordinate is outermost.
 * @param {string[]} names
 * @param {boolean} losingOnly
 * @returns {Layer}
 */
export function pictureLayer(values, names, losingOnly) {
  const { largest, losing, unnumbered } = survey(values);
  const level = (/** @type {number} */ value) =>
    Math.floor((255 * (value - 1)) / Math.max(1, largest - 1));
  const image = document.createElement("canvas");
  let paintedFor = "";
  return {
    dimensions: 2,
    size: values.length,
    place: (point) => point,

    frame(canvas, { x, y, span }) {
      const [across, up] = [x, y].map((corner, axis) => ({
        from: corner - 0.5,
        to: corner + span - 0.5,
        name: names[axis],
        whole: true,
      }));
      return new Frame(canvas, across, up, true);
    },

    paint(pen, frame) {
      if (paintedFor !== colour("card")) paintImage(image, values, losingOnly ? null : level);
      paintedFor = colour("card");
      const [cell, side] = [frame.xScale, values.length * frame.xScale];
      frame.clipped(pen, () => {
        pen.imageSmoothingEnabled = cell * devicePixelRatio < 1;
        pen.drawImage(image, frame.x(-0.5), frame.y(values.length - 0.5), side, side);
        if (cell < 2 && losing.length <= MAX_ENLARGED) {
          pen.fillStyle = colour("mark");
          for (const [x, y] of losing) pen.fillRect(frame.x(x) - 1, frame.y(y) - 1, 2, 2);
        }
        if (cell >= 10 + 7 * String(largest).length && !losingOnly)
          writeValues(pen, frame, values, level);
      });
      const scale = SHADES.filter((_, index) => index % 23 === 0).map((shade) => `rgb(${shade})`);
      frame.drawLegend(pen, [
        { colours: [colour("mark")], text: "losing (0)" },
        ...(losingOnly ? [] : [{ colours: scale, text: `1 to ${grouped(largest)}` }]),
        ...(unnumbered && !losingOnly ? [{ colours: [colour("edge")], text: "other" }] : []),
      ]);
    },
  };
}

/** @param {Value[][]} values */
function survey(values) {
  let [largest, unnumbered] = [1, false];
  /** @type {number[][]} */
  const losing = [];
  values.forEach((column, x) => {
    for (let y = 0; y < column.length; y++) {
      const value = column[y];
      if (typeof value === "string") unnumbered = true;
      else if (value === 0 && losing.length <= MAX_ENLARGED) losing.push([x, y]);
      else if (value !== null && value > largest) largest = value;
    }
  });
  return { largest, losing, unnumbered };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Value[][]} values
 * @param {((value: number) => number) | null} level Null gives all winning positions one colour.
 */
function paintImage(canvas, values, level) {
  const size = values.length;
  const image = new ImageData(size, size);
  const pixels = new Uint32Array(image.data.buffer);
  const packed = (/** @type {number[]} */ shade) =>
    new Uint32Array(Uint8Array.of(...shade, 255).buffer)[0];
  const [losing, winning, other, forbidden] = ["mark", "well", "edge", "card"]
    .map(channels)
    .map(packed);
  const shades = SHADES.map(packed);
  values.forEach((column, x) => {
    for (let y = 0; y < column.length; y++) {
      const value = column[y];
      let pixel = winning;
      if (value === 0) pixel = losing;
      else if (value === null) pixel = forbidden;
      else if (level) pixel = typeof value === "number" ? shades[level(value)] : other;
      pixels[(size - 1 - y) * size + x] = pixel;
    }
  });
  penOf(Object.assign(canvas, { width: size, height: size })).putImageData(image, 0, 0);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Frame} frame
 * @param {Value[][]} values
 * @param {(value: number) => number} level
 */
function writeValues(pen, frame, values, level) {
  pen.textAlign = "center";
  for (let x = Math.round(frame.across.from); x < frame.across.to + 0.5; x++) {
    for (let y = Math.round(frame.up.from); y < frame.up.to + 0.5; y++) {
      const value = values[x]?.[y];
      if (typeof value !== "number") continue;
      pen.fillStyle = value > 0 && level(value) < 128 ? "#fff" : "#000";
      pen.fillText(String(value), frame.x(x), frame.y(y) + 1);
    }
  }
}
