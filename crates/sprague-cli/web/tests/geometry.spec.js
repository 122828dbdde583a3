import { expect, test } from "./fixtures.js";
import { control, log, press, start, status, stick } from "./playing.js";

/** What is wrong with the graph on the board, measured on the screen. */
function flaws() {
  const discs = [...document.querySelectorAll(".vertex")].map((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return { name: node.title, x: x + width / 2, y: y + height / 2, radius: width / 2 };
  });
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  const found = discs.flatMap((disc, index) => [
    ...(disc.radius < 11 ? [`${disc.name} is too small`] : []),
    ...discs
      .slice(0, index)
      .filter((other) => apart(disc, other) < 2.5 * disc.radius)
      .map((other) => `${disc.name} crowds ${other.name}`),
  ]);
  const lines = [...document.querySelectorAll(".edge .line")];
  for (const line of lines) {
    const [length, toScreen] = [line.getTotalLength(), line.getScreenCTM()];
    const steps = Math.ceil((length * toScreen.a) / 6);
    if (steps < 2) found.push("an edge is too short to see");
    for (let step = 0; step <= steps; step++) {
      const point = line.getPointAtLength((length * step) / steps).matrixTransform(toScreen);
      const under = discs.find((disc) => apart(disc, point) < disc.radius - 1);
      if (under) found.push(`an edge passes through ${under.name}`);
    }
  }
  return { found: [...new Set(found)], edges: lines.length };
}

const sides = (cells) =>
  cells.flatMap((cell) => [cell.getBoundingClientRect()].flatMap((box) => [box.width, box.height]));

test("no edge passes through a vertex", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const [game, position, edges] of [
    ["node-kayles", "petersen:5,2", 15],
    ["node-kayles", "path:20", 19],
    ["node-kayles", "complete:12", 66],
    ["node-kayles", "hypercube:5", 80],
    ["node-kayles", "grid:3x4", 17],
    ["poset", "a<b, b<c, a<c, c<d, a<d", 5],
    ["hackenbush", "0-1,0-1,1-2,2-2,2-3,3-1", 6],
    ["nimstring", "2x2", 12],
    ["juniper-green", "20", 46],
  ]) {
    await start(page, { game, position });
    expect(await page.evaluate(flaws), position).toEqual({ found: [], edges });
  }
});

test("cells stay square and of one size, in a row that is full too", async ({ page }) => {
  for (const width of [320, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    for (const [game, position, cells, move = []] of [
      ["cram", "4x4", 16, ["cover 1,1 1,2", "cover 1,3 1,4"]],
      ["chomp", "3x7", 21, ["bite 2 1", "bite 1 5"]],
      ["clobber", "XOXOXOXOXOXOXOXO", 16],
      ["wythoff", "30 2", 155],
    ]) {
      await start(page, { game, position, move });
      const all = await page.locator(".cells .spot").evaluateAll(sides);
      expect(all, position).toHaveLength(2 * cells);
      expect(Math.min(...all), position).toBeGreaterThanOrEqual(20);
      expect(Math.max(...all) - Math.min(...all), position).toBeLessThan(0.5);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  }
});

test("on a phone the controls are in view, and the board stays put", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 568 });
  await start(page, {});
  for (const name of ["Hint", "Undo"])
    await expect(control(page, name)).toBeInViewport({ ratio: 1 });
  const top = () => page.locator("#board").evaluate((board) => board.offsetTop);
  const before = await top();
  await press(page, "Hint");
  await expect(status(page)).toContainText("No move wins");
  expect(await top()).toBe(before);
  await stick(page, 4, 3).click();
  await expect(log(page)).toHaveCount(2);
  expect(await top()).toBe(before);

  await start(page, { game: "grundy", position: "30" });
  const dots = await page.locator(".gap").evaluateAll(sides);
  expect(dots).toHaveLength(2 * 29);
  expect(Math.min(...dots)).toBeGreaterThanOrEqual(24);
  expect(await page.locator("#board").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
});
