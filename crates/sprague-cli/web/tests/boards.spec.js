import { expect, link, test } from "./fixtures.js";
import {
  arrowTo,
  byKeys,
  click,
  control,
  drag,
  log,
  status,
  tabTo,
  winByHints,
} from "./playing.js";

for (const [game, position, board] of [
  ["wythoff", "7 6", ".grid"],
  ["chomp", "3x4", ".chomp"],
  ["node-kayles", "path:7", ".graph"],
  ["staircase-nim", "2 1 1", ".position"],
  ["", "kayles(4) + *2", ".position"],
]) {
  test(`${game} ${position} is won by mouse`, async ({ page }) => {
    await page.goto(link("play", { game, position }));
    await expect(page.locator(board)).toBeVisible();
    await winByHints(page, click, click);
    // A fresh page must judge every move for itself.
    await page.reload();
    await expect(status(page)).toContainText("You win!");
    await expect(page.locator(board)).toBeVisible();
  });
}

test("Cram is won by mouse", async ({ page }) => {
  await page.goto(link("play", { game: "cram", position: "3x4" }));
  await winByHints(page, click, (marked) => drag(page, marked.first(), marked.last()));
  await expect(page.locator(".domino")).toHaveCount(await log(page).count());
});

for (const [game, position] of [
  ["cram", "2x3"],
  ["chomp", "2x3"],
  ["node-kayles", "path:5"],
]) {
  test(`${game} is won by keyboard`, async ({ page }) => {
    await page.goto(link("play", { game, position }));
    await winByHints(page, byKeys(page), async (marked) => {
      for (const target of await marked.all()) {
        await arrowTo(page, target);
        await page.keyboard.press("Enter");
      }
    });
  });
}

test("a heap too large to draw is played by typing the position", async ({ page }) => {
  await page.goto(link("play", { game: "nim", position: "10^18 7" }));
  await page.getByLabel("Or move to this position").fill("7 7");
  await page.keyboard.press("Enter");
  await expect(log(page)).toHaveCount(2);
  await expect(page.locator("button.stick")).toHaveCount(13);
});

test("every game of the catalogue starts from its menu entry", async ({ page }) => {
  await page.goto("/");
  const menu = page.locator("#play-catalogue");
  await expect(menu).toHaveValue("sticks");
  const names = await menu
    .locator("option:not([hidden])")
    .evaluateAll((options) => options.map(({ value }) => value));
  expect(names.length).toBeGreaterThan(20);
  for (const name of names) {
    await status(page).evaluate((line) => line.replaceChildren());
    await menu.selectOption(name);
    await expect(status(page), name).toContainText("Your move");
  }
});

test("a graph is edited, and markup in a vertex name stays text", async ({ page }) => {
  const name = '<img src=x onerror="alert(1)"><b>é</b>';
  await page.goto(link("play", { game: "node-kayles", position: "a-b, b-c, c-d" }));
  await control(page, "Edit graph").click();
  await page.getByLabel("Name of a new vertex").fill(name);
  await page.keyboard.press("Enter");
  await control(page, name).click();
  await control(page, "a").click();
  await expect(page.locator(".graph line")).toHaveCount(4);
  await control(page, "d").click();
  await tabTo(page, control(page, "Remove vertex"));
  await page.keyboard.press("Enter");
  await expect(page.locator(".vertex")).toHaveCount(4);
  await control(page, "Edit graph").click();
  await expect(status(page)).toContainText("Your move");
  await control(page, name).click();
  await expect(log(page).first()).toHaveText(`You pick ${name}`);
  await page.reload();
  await expect(log(page).first()).toHaveText(`You pick ${name}`);
  await expect(page.locator("main img, main b")).toHaveCount(0);
});
