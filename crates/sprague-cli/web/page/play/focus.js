// Keyboard use of a board. Its buttons carry `data-key`; together they are one stop for Tab, and
// the arrow keys go to the nearest one in their direction.

/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Redraws a container, and leaves the focus where it was or as near as can be.
 * @param {HTMLElement} container
 * @param {() => void} redraw
 */
export function keepingFocus(container, redraw) {
  const active = document.activeElement;
  const hadFocus = active instanceof HTMLElement && container.contains(active);
  const before = hadFocus
    ? { key: active.dataset.key, id: active.id, centre: centre(active) }
    : null;
  redraw();
  container.addEventListener("keydown", step);
  const stops = stopsIn(container);
  const same = stops.find((stop) => stop.dataset.key === before?.key);
  const current = same ?? (before ? nearest(stops, before.centre, Math.hypot) : stops[0]);
  for (const stop of stops) stop.tabIndex = stop === current ? 0 : -1;
  container.tabIndex = -1;
  if (before)
    (document.getElementById(before.id) ?? current ?? container).focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function step(event) {
  const { target, currentTarget, key } = event;
  if (!(target instanceof HTMLButtonElement && currentTarget instanceof HTMLElement)) return;
  const direction = DIRECTIONS[key];
  if (!direction || !target.dataset.key || event.defaultPrevented || event.altKey || event.metaKey)
    return;
  event.preventDefault();
  const [right, down] = direction;
  const next = nearest(stopsIn(currentTarget), centre(target), (x, y) => {
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    return ahead > 1 ? ahead + 3 * aside : Infinity;
  });
  if (next) moveFocus(target, next);
}

/**
 * @param {HTMLElement} from
 * @param {HTMLElement} to
 */
export function moveFocus(from, to) {
  if (from.dataset.key !== undefined) from.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}

/** @param {HTMLElement} container */
function stopsIn(container) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (container.querySelectorAll("[data-key]"))];
}

/** @param {Element} target */
function centre(target) {
  const { x, y, width, height } = target.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/**
 * @param {HTMLElement[]} stops
 * @param {number[]} origin
 * @param {(right: number, down: number) => number} distance
 */
function nearest(stops, [fromX, fromY], distance) {
  const distances = stops.map(centre).map(([x, y]) => distance(x - fromX, y - fromY));
  const least = Math.min(...distances);
  return least < Infinity ? stops[distances.indexOf(least)] : undefined;
}
