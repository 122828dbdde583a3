import { watchWriting, written } from "./exploring.js";
import { expect, link, sprague, test } from "./fixtures.js";
import { control } from "./playing.js";

test("a process runs, pauses into the address, and ends as on the command line", async ({
  page,
}) => {
  const command = "process matching --n 100 --seed 3 --trials 1 --json";
  const { rounds, strategy } = JSON.parse(sprague(...command.split(" ")));
  const counter = page.locator("#round-text");
  await page.goto(link("watch", { property: "matching", n: 100, seed: 3 }));
  await expect(counter).toHaveText(new RegExp(`Round [1-9]\\d* of ${rounds}`));
  await expect(page.getByLabel("Strategy")).toHaveValue(strategy);
  await control(page, "Pause").click();
  await expect(control(page, "Resume")).toBeVisible();
  const paused = await counter.textContent();
  await page.reload();
  await expect(counter).toHaveText(paused);
  await page.getByRole("slider").press("End");
  await expect(page.getByRole("row", { name: /^matched/ })).toContainText("1.000");
});

test("a large game keeps to its equations", async ({ page }) => {
  await page.goto(link("watch", { property: "min-degree:k=1", n: "100,000", round: 50_000 }));
  await expect(page.locator("#curves-caption")).toContainText("too many edges to draw");
  await expect(page.locator("#growth")).toBeHidden();
  const cells = page.locator("#measures td");
  await expect(cells.last()).toHaveText((2 * Math.exp(-0.5) - 1).toFixed(3));
  expect(Number(await cells.first().textContent())).toBeCloseTo(2 * Math.exp(-0.5) - 1, 2);
});

test("an impossible goal is explained @once", async ({ page }) => {
  await page.goto(link("watch", { property: "matching", n: 7 }));
  await expect(page.locator("#watch-problem")).toContainText("divide n = 7");
});

test("the work of a frame does not grow with the vertices @once", async ({ page }) => {
  await page.addInitScript(() => {
    const { moveTo } = CanvasRenderingContext2D.prototype;
    window.strokes = 0;
    CanvasRenderingContext2D.prototype.moveTo = function (...place) {
      window.strokes += 1;
      moveTo.apply(this, place);
    };
  });
  await page.goto(link("watch", { property: "matching", n: "1e5" }));
  await expect(page.locator("#round-text")).toHaveText(/Round [1-9]/);
  expect(await page.evaluate(() => window.strokes)).toBeLessThan(1e4);
});

test("the strategies belong to the goal, after an error too @once", async ({ page }) => {
  const strategies = page.locator("#strategy option");
  await page.goto(link("watch", { n: 21, round: 0 }));
  await expect(strategies.last()).toHaveText("uniform");
  await page.getByLabel("Goal").selectOption("matching");
  await expect(page.locator("#watch-problem")).toContainText("divide n = 21");
  await expect(strategies).toHaveText(["The best"]);
  await expect(page.locator("#stage")).toBeHidden();
  await page.getByLabel("Vertices").fill("20");
  await expect(strategies.last()).toHaveText("simple");
  await page.goto(link("watch", { property: "min-degree:k=1", strategy: "simple" }));
  await expect(page.locator("#watch-problem .problem")).toBeVisible();
  await page.getByLabel("Strategy").selectOption("The best");
  await expect(page.locator("#stage")).toBeVisible();
});

test("the names of the curves stand clear of them and of each other @once", async ({ page }) => {
  await watchWriting(page);
  await page.setViewportSize({ width: 320, height: 700 });
  await page.goto(link("watch", { strategy: "paired-uniform", round: 1000 }));
  await expect(page.locator("#measures tbody th")).toHaveCount(4);
  const names = await page.locator("#measures tbody th").allTextContents();
  const all = await written(page.locator("#curves"));
  const top = all.find(({ text }) => text === "1").y;
  for (const name of names) {
    const own = all.find(({ text }) => text === name);
    expect(own.y).toBeLessThan(top - 12);
    expect(own.left).toBeGreaterThan(0);
    const meets = ({ left, right, y }) => left < own.right && own.left < right && y === own.y;
    expect(all.filter(meets)).toEqual([own]);
  }
});
