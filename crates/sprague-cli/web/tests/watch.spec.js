import { expect, link, sprague, test } from "./fixtures.js";
import { control } from "./playing.js";

test("a process runs, pauses into the address, and ends as on the command line", async ({
  page,
}) => {
  const command = "process matching --strategy simple --n 100 --seed 3 --trials 1 --json";
  const { rounds } = JSON.parse(sprague(...command.split(" ")));
  const counter = page.locator("#round-text");
  await page.goto(link("watch", { property: "matching", n: 100, seed: 3 }));
  await expect(counter).toHaveText(new RegExp(`Round [1-9]\\d* of ${rounds}`));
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
  const cells = page.locator("#measures td");
  await expect(cells.last()).toHaveText((2 * Math.exp(-0.5) - 1).toFixed(3));
  expect(Number(await cells.first().textContent())).toBeCloseTo(2 * Math.exp(-0.5) - 1, 2);
});

test("an impossible goal is explained", async ({ page }) => {
  await page.goto(link("watch", { property: "matching", n: 7 }));
  await expect(page.locator("#watch-problem")).toContainText("divide n = 7");
});
