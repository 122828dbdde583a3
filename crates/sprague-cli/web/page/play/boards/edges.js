// The geometry of a graph: how large its vertices can be, and edges that keep clear of them.

/** @typedef {{ x: number, y: number }} Point */

/** The largest radius, where neighbours lie one unit apart. */
const LARGEST = 0.24;
/** The radius of a detour round a vertex, as a multiple of the vertex's. */
const BERTH = 1.3;

/**
 * Where a point lies as seen from `from` towards `to`: how far ahead, and how far to the right.
 * @param {Point} point
 * @param {Point} from
 * @param {Point} to
 */
function bearing(point, from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [across, down] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const [x, y] = [point.x - from.x, point.y - from.y];
  return { ahead: x * across + y * down, aside: y * across - x * down, length };
}

/**
 * A radius at which the detours round two vertices cannot meet, and few are needed.
 * @param {Point[]} points
 * @param {{ from: number, to: number }[]} links
 */
export function vertexRadius(points, links) {
  let [largest, clearance] = [LARGEST, Infinity];
  points.forEach((point, index) => {
    for (const { x, y } of points.slice(0, index))
      largest = Math.min(largest, 0.36 * Math.hypot(point.x - x, point.y - y));
    for (const { from, to } of links) {
      if (from === index || to === index || from === to) continue;
      const { ahead, aside, length } = bearing(point, points[from], points[to]);
      if (ahead > 0 && ahead < length) clearance = Math.min(clearance, Math.abs(aside));
    }
  });
  return Math.max(0.01, 0.6 * largest, Math.min(largest, clearance / (BERTH + 0.05)));
}

/**
 * The path of an edge, which bends round any vertex in its way, and that of an arrowhead for it.
 * @param {Point} from
 * @param {Point} to
 * @param {Point[]} points All the vertices.
 * @param {number} radius
 * @param {number} lane From -1 to 1, to set repeated edges side by side.
 */
export function edgePaths(from, to, points, radius, lane) {
  const { length } = bearing(to, from, to);
  const [across, down] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const [offset, berth] = [0.8 * lane * radius, BERTH * radius];
  const at = (/** @type {number} */ ahead, aside = offset) =>
    `${from.x + ahead * across - aside * down} ${from.y + ahead * down + aside * across}`;
  const detours = points
    .filter((point) => point !== from && point !== to)
    .map((point) => bearing(point, from, to))
    .filter(({ ahead, aside }) => ahead > 0 && ahead < length && Math.abs(aside - offset) < berth)
    .sort((a, b) => a.ahead - b.ahead)
    .map(({ ahead, aside }) => {
      const half = Math.sqrt(berth ** 2 - (aside - offset) ** 2);
      const sweep = Number(aside > offset);
      return `L${at(ahead - half)} A${berth} ${berth} 0 0 ${sweep} ${at(ahead + half)}`;
    });
  const rim = Math.sqrt(radius ** 2 - offset ** 2);
  const [tip, head] = [length - rim, 0.6 * radius];
  return {
    line: `M${at(rim)} ${detours.join(" ")} L${at(tip)}`,
    arrow: `M${at(tip)} L${at(tip - head, offset - 0.4 * head)} L${at(tip - head, offset + 0.4 * head)} Z`,
  };
}

/**
 * The path of a loop, in the widest gap round its vertex, and that of an arrowhead for it.
 * @param {Point} centre
 * @param {number[]} taken The angles at which something else leaves the vertex.
 * @param {number} radius
 * @param {number} lane
 */
export function loopPaths(centre, taken, radius, lane) {
  const sides = taken.length > 0 ? [...taken].sort((a, b) => a - b) : [Math.PI / 2];
  const gaps = sides.map((side, index) => (sides[index + 1] ?? sides[0] + 2 * Math.PI) - side);
  const widest = Math.max(...gaps);
  const angle = sides[gaps.indexOf(widest)] + widest * (0.5 + 0.4 * lane);
  const [across, down] = [radius * Math.cos(angle), radius * Math.sin(angle)];
  /** @type {(ahead: number, aside: number) => string} In radii. */
  const at = (ahead, aside) =>
    `${centre.x + ahead * across - aside * down} ${centre.y + ahead * down + aside * across}`;
  const tip = at(0.9, 0.435);
  return {
    line: `M${at(0.9, -0.435)} A${0.5 * radius} ${0.5 * radius} 0 1 1 ${tip}`,
    arrow: `M${tip} L${at(1.4, 0.22)} L${at(1.4, 0.65)} Z`,
  };
}
