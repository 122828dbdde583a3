// Turns the pointer, fingers and the wheel on a canvas into panning, zooming and pointing.

/**
 * All places are in pixels from the canvas's top left corner.
 * @typedef {object} Handlers
 * @property {(right: number, down: number) => void} pan
 * @property {(factor: number, x: number, y: number) => void} zoom
 * @property {(x: number, y: number) => void} hover
 * @property {(x: number, y: number) => void} tap
 * @property {() => void} leave
 */

const TAP_PIXELS = 5;
const PIXELS_PER_WHEEL_LINE = 30;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Handlers} handlers
 */
export function listenToGestures(canvas, { pan, zoom, hover, tap, leave }) {
  /** @type {Map<number, number[]>} */
  const pressed = new Map();
  let travelled = 0;

  canvas.addEventListener("pointerdown", ({ pointerId, offsetX, offsetY, button }) => {
    if (button !== 0) return;
    canvas.setPointerCapture(pointerId);
    travelled = pressed.size > 0 ? Infinity : 0;
    pressed.set(pointerId, [offsetX, offsetY]);
  });
  canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const last = pressed.get(pointerId);
    if (!last) return hover(x, y);
    const other = [...pressed.values()].find((place) => place !== last);
    pressed.set(pointerId, [x, y]);
    travelled += Math.hypot(x - last[0], y - last[1]);
    if (!other) return pan(x - last[0], y - last[1]);
    const spread = (/** @type {number[]} */ [a, b]) => Math.hypot(a - other[0], b - other[1]) + 1;
    zoom(spread([x, y]) / spread(last), other[0], other[1]);
  });
  canvas.addEventListener("pointerup", ({ pointerId, offsetX, offsetY }) => {
    if (pressed.delete(pointerId) && travelled < TAP_PIXELS) tap(offsetX, offsetY);
  });
  canvas.addEventListener("pointercancel", ({ pointerId }) => pressed.delete(pointerId));
  canvas.addEventListener("pointerleave", leave);
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : PIXELS_PER_WHEEL_LINE);
      zoom(Math.exp(-pixels / 300), event.offsetX, event.offsetY);
    },
    { passive: false },
  );
}
