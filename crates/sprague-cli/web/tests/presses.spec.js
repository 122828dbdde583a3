// What can be pressed, and what the page says of it.

import { expect, link, test } from "./fixtures.js";
import { control, drag, log, press, start, status, type } from "./playing.js";

const pressed = (page) => page.locator('#board [aria-pressed="true"]');

test("every letter of a run can be pressed", async ({ page }) => {
  const game = 'game g(w: word): move w[:i] + w[i + 1:] for i in indices(w) if w[i] == "a"';
  await start(page, { game, position: "aaab" });
  await expect(page.locator("button.spot")).toHaveText(["a", "a", "a"]);
  await press(page, "(1, 1), a");
  await expect(log(page).first()).toContainText("You take a");
});

test("each game of a compound has its board, and one move touches several", async ({ page }) => {
  await start(page, { game: "", position: "conjunctive(nim(3), cram(2x4))" });
  await expect(page.locator(".member strong")).toHaveText(["Game 0: Nim", "Game 1: Cram"]);
  await drag(page, control(page, "Board 1, stick 2"), control(page, "Board 1, stick 3"));
  await expect(pressed(page)).toHaveCount(2);
  await drag(page, control(page, "Board 2, (1, 1)"), control(page, "Board 2, (2, 1)"));
  await expect(page.locator(".picks button")).toHaveText([/take 2/, /take 3/]);
  await page.locator(".picks button").first().click();
  await expect(log(page).first()).toContainText(/take 2, leaving 1; .*cover \(1, 1\) and \(2, 1\)/);
  await expect(page.locator(".member .gone.you")).toHaveCount(2);
});

test("a hint marks only the edges that go", async ({ page }) => {
  for (const [game, position, count] of [
    ["nimstring", "1x3", 1],
    ["hackenbush", "0-1,0-1,0-1", 1],
    ["hackenbush", "0-0", 1],
    ["graph-nim", "complete:3", 0],
    ["graph-nim", "a-b, a-c", 2],
    ["graph-nim", "complete:4", 3],
  ]) {
    await start(page, { game, position, hint: 1 });
    await expect(status(page)).toContainText("Hint");
    await expect(page.locator(".edge.marked"), position).toHaveCount(count);
  }
});

test("the page says what to press, and why a press is refused @once", async ({ page }) => {
  for (const game of ["wythoff", "geography"]) {
    await start(page, { game });
    await expect(page.locator("#instructions")).toHaveText("Press where the token goes.");
    await page.locator(".token").click();
    await expect(status(page)).toContainText("do not allow that. Press where the token goes");
  }
  await start(page, { game: "cram", position: "3x3" });
  await press(page, "(1, 1)");
  await expect(page.locator(".picks button")).toHaveCount(2);
  await press(page, "(3, 3)");
  await expect(status(page)).toContainText("No move touches (1, 1) together with (3, 3)");
  await expect(pressed(page)).toHaveAccessibleName("(3, 3)");
});

test("the example of a typed move is legal @once", async ({ page }) => {
  for (const position of ["cram(3x3)", "kayles(9)", "chomp(2x3) + chomp(3x3) + nim(2)"]) {
    await start(page, { game: "", position });
    await type(page, await page.locator("#typed").getAttribute("placeholder"));
    await expect(log(page), position).toHaveText([/You/, /Computer/]);
  }
});

test("a title holds no code, and the rules give the settings @once", async ({ page }) => {
  for (const [game, title, rules] of [
    ["imark:S=1:D=2,3", "I-Mark", "Here S = 1 and D = 2,3."],
    ["maximum-nim:f=[n // 2]", "Maximum Nim", "Here f = [n // 2]."],
    ["game take_one(n): move n - 1", "Take one", "move n - 1"],
    ["# Take a stick.\ngame g(n): move n - 1", "G", "Take a stick."],
  ]) {
    await start(page, { game, position: 5 });
    await expect(page.locator("#play-title")).toHaveText(title);
    await expect(page.locator("#play-rules")).toContainText(rules);
  }
});

test("on a phone, what is too wide says so @once", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 800 });
  const note = page.locator("#board .note");
  await start(page, { game: "node-kayles", position: "path:20" });
  await expect(note).toContainText("Scroll sideways");
  await start(page, { game: "wythoff", position: "30 2" });
  await expect(page.locator(".token")).toBeInViewport({ ratio: 1 });
  await start(page, { game: "kayles", position: "20" });
  await expect(note).toHaveText("One row of 20, on 2 lines");
  await page.setViewportSize({ width: 1280, height: 800 });
  await expect(note).toHaveCount(0);

  await page.goto(link("explore", { game: "yama", to: 3 }));
  const claim = page.getByLabel("A claim");
  await expect(claim).toHaveAttribute("placeholder", /abs/);
  for (const width of [1280, 320]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await claim.evaluate((area) => area.scrollHeight - area.clientHeight)).toBe(0);
  }
});

const THREE_GAMES = { game: "", position: "conjunctive(cram(2x4), nim(4), wythoff(2,3))" };

test("the moves that are left to choose from come into view @once", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 900 });
  await start(page, THREE_GAMES);
  await press(page, "Board 1, (2, 3)", "Board 1, (2, 4)", "Board 2, stick 4", "Board 3, (2, 2)");
  await expect(page.locator(".picks button")).toHaveCount(4);
  await expect(status(page)).toContainText("Choose it under the board");
  const picks = await page.locator(".picks").boundingBox();
  const bar = await page.locator("#play-controls").boundingBox();
  expect(picks.y + picks.height).toBeLessThanOrEqual(bar.y);
  await press(page, "Board 3, (2, 2)");
  await expect(status(page)).not.toContainText("Choose");
});

test("a long hint is shown whole on a phone @once", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 568 });
  await start(page, { ...THREE_GAMES, hint: 1 });
  await expect(status(page)).toContainText("Hint");
  expect(await status(page).evaluate((line) => line.scrollHeight - line.clientHeight)).toBe(0);
});

test("a loop has an arrowhead, and keeps clear of the other arcs @once", async ({ page }) => {
  await start(page, { game: "geography", position: "0->1,1->2,0->2,2->3,2->2 at 0" });
  await expect(page.locator(".edge .arrow")).toHaveCount(5);
  const gap = await page.locator(".edge .line").evaluateAll((lines) => {
    const points = (line) =>
      Array.from({ length: 41 }, (_, at) =>
        line.getPointAtLength((line.getTotalLength() * at) / 40),
      );
    const loop = lines.find((line) => !line.getAttribute("d").includes("L"));
    const others = lines.filter((line) => line !== loop).flatMap(points);
    const gaps = points(loop).flatMap((a) => others.map((b) => Math.hypot(a.x - b.x, a.y - b.y)));
    return Math.min(...gaps) / loop.getTotalLength();
  });
  expect(gap).toBeGreaterThan(0.1);
});

test("tokens have names, and one is sent to join another @once", async ({ page }) => {
  const game = `game two(G: digraph, a: vertex, b: vertex):
    move (G, u, b) for u in successors(G, a)
    move (G, a, u) for u in successors(G, b)`;
  await start(page, { game, position: "0->1,1->2,0->2,2->3 at 0,0" });
  await expect(page.getByLabel("0, token a, token b").locator("b")).toHaveText(["a", "b"]);
  await start(page, { game, position: "0->1,1->2,0->2,2->3 at 0,1" });
  await press(page, "1, token b");
  await expect(log(page).first()).toContainText("move a to 1");
});
