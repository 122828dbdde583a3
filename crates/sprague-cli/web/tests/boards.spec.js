import { expect, test } from "./fixtures.js";
import {
  arrowTo,
  byKeys,
  click,
  control,
  drag,
  log,
  press,
  start,
  status,
  tabTo,
  winByHints,
} from "./playing.js";

const picks = (page) => page.locator(".picks button");

for (const [game, position] of [
  ["wythoff", "7 6"],
  ["chomp", "3x4"],
  ["node-kayles", "path:7"],
]) {
  test(`${game} ${position} is won by mouse @once`, async ({ page }) => {
    await start(page, { game, position });
    await winByHints(page, click, click);
    const before = await page.locator("#board").ariaSnapshot();
    await page.reload();
    await expect(status(page)).toContainText("You win!");
    expect(await page.locator("#board").ariaSnapshot()).toBe(before);
  });
}

test("Cram is won by dragging, and its dominoes stay @once", async ({ page }) => {
  await start(page, { game: "cram", position: "3x4" });
  await winByHints(page, click, (marked) => drag(page, marked.first(), marked.last()));
  await expect(page.locator(".gone:is(.right, .down)")).toHaveCount(await log(page).count());
});

test("a board is won by keyboard @once", async ({ page }) => {
  await start(page, { game: "cram", position: "2x3" });
  await winByHints(page, byKeys(page), async (marked) => {
    for (const target of await marked.all()) {
      await arrowTo(page, target);
      await page.keyboard.press("Enter");
    }
  });
});

test("presses narrow the moves down to one @once", async ({ page }) => {
  await start(page, { game: "cram", position: "3x3" });
  await press(page, "(1, 1)");
  await expect(picks(page)).toHaveText(["Cover (1, 1) and (1, 2)", "Cover (1, 1) and (2, 1)"]);
  await press(page, "(3, 3)");
  await expect(page.locator('#board [aria-pressed="true"]')).toHaveAccessibleName("(3, 3)");
  await press(page, "(2, 3)");
  await expect(log(page).first()).toHaveText("You cover (2, 3) and (3, 3)");

  await start(page, { game: "clobber", position: "XOX" });
  await press(page, "(1, 2), O", "(1, 1), X");
  await expect(log(page).first()).toHaveText("You move (1, 2) to (1, 1)");

  await start(page, { game: "nogo", position: "1x4" });
  await press(page, "(1, 2)", "Put O on (1, 2)");
  await expect(log(page).first()).toHaveText("You put O on (1, 2)");

  await start(page, { game: "node-kayles", position: "a-b, c-d" });
  await press(page, "b");
  await expect(log(page).first()).toHaveText("You pick b");

  await start(page, { game: "hackenbush", position: "0-a, a-b" });
  await page.locator(".edge").first().dispatchEvent("click");
  await expect(log(page).first()).toHaveText("You cut a-b");
});

test("arcs, tokens and numbers are drawn @once", async ({ page }) => {
  await start(page, { game: "geography", position: "a->b, b->a, b->c at a" });
  await expect(page.locator(".edge")).toHaveCount(2);
  await expect(page.locator(".arrow")).toHaveCount(1);
  await expect(page.locator(".token")).toHaveAccessibleName("a, the token");
  await expect(page.locator("button.vertex")).toHaveText(["b"]);

  const game = "game n(G: graph of numbers): move take(G, v, 1) for v in vertices(G)";
  await start(page, { game, position: "a-b" });
  await press(page, "a, 1");
  await expect(page.getByRole("img", { name: "a, 0" })).toBeVisible();
});

test("every legal cell of a crowded grid can be pressed @once", async ({ page }) => {
  const game = "game g(x, y): move (a, b) for a in 0..x for b in 0..y if a + b < x + y";
  await start(page, { game, position: "24 24" });
  await expect(page.locator("button.spot")).toHaveCount(25 * 25 - 1);
  await press(page, "(24, 23)");
  await expect(log(page).first()).toContainText("You");
});

test("a graph is edited, and markup in a vertex name stays text", async ({ page }) => {
  const name = '<img src=x onerror="alert(1)"><b>é</b>';
  await start(page, { game: "node-kayles", position: "a-b, b-c, c-d" });
  await press(page, "Edit graph");
  await page.getByLabel("Name of a new vertex").fill(name);
  await page.keyboard.press("Enter");
  await press(page, name, "a");
  await expect(page.locator(".edge")).toHaveCount(4);
  await press(page, "d");
  await tabTo(page, control(page, "Remove vertex"));
  await page.keyboard.press("Enter");
  await expect(page.locator(".vertex")).toHaveCount(4);
  await press(page, "Edit graph");
  await expect(status(page)).toContainText("Your move");
  await press(page, "Why?", name);
  await expect(log(page).first()).toHaveText(`You pick ${name}`);
  await page.reload();
  await expect(log(page).first()).toHaveText(`You pick ${name}`);
  await expect(page.locator(".steps")).toBeVisible();
  await expect(page.locator("main img, main b")).toHaveCount(0);
});

test("a look at the editor keeps the game in progress @once", async ({ page }) => {
  await start(page, { game: "node-kayles", position: "path:12" });
  await press(page, "0");
  await expect(log(page)).toHaveCount(2);
  await press(page, "Edit graph");
  await expect(page.locator("button.vertex")).toHaveCount(12);
  await press(page, "Edit graph");
  await expect(status(page)).toContainText("The computer’s move was");
  await expect(log(page)).toHaveCount(2);
});
