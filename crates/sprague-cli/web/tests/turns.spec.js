// What is legal, what is said, and what happens when there is no answer.

import { readFileSync } from "node:fs";

import { expect, sprague, test } from "./fixtures.js";
import { control, log, press, start, status, stick, sticks, type } from "./playing.js";

const example = (name) =>
  readFileSync(new URL(`../../../../examples/${name}`, import.meta.url), "utf8");

test("a sum goes on when only its board is left", async ({ page }) => {
  for (const board of ["cram(2x4)", "node-kayles(path:9)"]) {
    await start(page, { game: "", position: `${board} + nim(1)` });
    await stick(page, 2, 1).click();
    await expect(log(page)).toHaveCount(2);
    await expect(status(page)).toContainText("Your move");
    await press(page, "Undo");
    await expect(sticks(page)).toHaveCount(1);
  }
});

test("a sum has its own title, whatever game is named beside it @once", async ({ page }) => {
  await start(page, {});
  await page.getByLabel("Rows or position").fill("chomp(2x2) + kayles(3)");
  await expect(page.locator("#play-title")).toHaveText("A sum of games");
  await expect(page.locator("figcaption strong")).toHaveText(["Chomp", "Kayles"]);
  await page.getByLabel("Rows or position").fill("chomp(2x2)");
  await expect(page.locator("#play-title")).toHaveText("Chomp");
  await page.getByRole("link", { name: "cram(2x4) + nim(3)" }).click();
  await expect(page.locator("figcaption strong")).toHaveText(["Cram", "Nim"]);
});

test("sticks are taken in games that remember more than the heap @once", async ({ page }) => {
  for (const [file, size] of [
    ["fibonacci-nim.game", 20],
    ["ring.game", 8],
  ]) {
    await start(page, { game: example(file), position: size });
    await stick(page, 1, size).click();
    await expect(log(page)).toHaveText([/You take 1/, /Computer/]);
    await expect(sticks(page).first()).toBeVisible();
  }
});

test("the pass is used once @once", async ({ page }) => {
  await start(page, { game: "pass", position: "nim(3) + nim(5)" });
  const pass = page.locator("#move-list button", { hasText: /^Pass/ });
  await pass.click();
  await expect(log(page)).toHaveCount(2);
  await expect(pass).toHaveCount(0);
});

test("a move beyond the list is typed, and the engine judges it", async ({ page }) => {
  for (const [position, move, made] of [
    ["nim(1000) + kayles(7)", "nim(9) + kayles(7)", "take 991"],
    ["nim(1000) + kayles(7)", "take 990 from 1", "take 990"],
    ["nim(1000) + kayles(7)", "nim(1000) + kayles(2) + kayles(3)", "take 2"],
    ["nim(10^18) + nim(7)", "7 7", "move to 7"],
  ]) {
    await start(page, { game: "", position });
    await type(page, move);
    await expect(log(page)).toHaveText([new RegExp(made), /Computer/]);
  }
  await start(page, { game: "", position: "nim(1000) + kayles(7)" });
  await type(page, "nim(1000) + kayles(3)");
  await expect(status(page)).toContainText("No move leads to");
  await start(page, { game: "nim", position: "10^18 7", first: "computer" });
  await expect(sticks(page)).toHaveCount(14);
});

test("a game out of reach says so, and goes on", async ({ page }) => {
  await start(page, { game: "chomp", position: "20x19" });
  await expect(status(page)).toContainText("too large to solve");
  await press(page, "(20, 19)");
  await expect(status(page)).toContainText("The computer’s guess was");
  await expect(log(page)).toHaveCount(2);
  // Once the position is small, play is perfect again.
  await start(page, {
    game: "chomp",
    position: "20x19",
    move: ["bite 3 1", "bite 1 5", "bite 1 4"],
  });
  await expect(status(page)).toContainText("The computer’s move was “bite (2, 3)”");
});

test("a hint advises Undo only if an earlier turn could be won @once", async ({ page }) => {
  await start(page, { game: "nim", position: "3 3", move: ["2 3", "2 2"], hint: 1 });
  await expect(status(page)).toContainText("lost from the start");
  await start(page, { game: "nim", position: "3 4", move: ["2 4", "2 2"], hint: 1 });
  await expect(status(page)).toContainText("Try Undo");
});

test("Why? gives the steps of explain, for the position on the board", async ({ page }) => {
  const squeezed = (text) => text.replace(/\s/g, "");
  const position = "kayles(5) + cram(2x3)";
  await start(page, { game: "", position, move: ["take 1 from 1", "take 1 from 1"], why: 1 });
  const { steps } = JSON.parse(sprague("explain", "kayles(3) + cram(2x3)", "--json"));
  await expect(page.locator(".steps li")).toHaveCount(steps.length);
  expect((await page.locator(".steps li").allTextContents()).map(squeezed)).toEqual(
    steps.map(squeezed),
  );
});

test("errors are in the page's own words", async ({ page }) => {
  await start(page, {});
  for (const [game, position] of [
    ["kayles", "7 + nim 3"],
    ["kayls", "7"],
    ["wythoff", "1 2 3 4"],
    ["cram", "3y4"],
    ["", "kayles"],
    ["kayles", ""],
  ]) {
    await status(page).evaluate((line) => line.replaceChildren());
    await page.evaluate(
      (hash) => (location.hash = hash),
      `play?${new URLSearchParams({ game, position })}`,
    );
    await expect(status(page)).toContainText("cannot be played");
    await expect(page.locator("#play-form .problem")).not.toContainText(/`|--\w| '|sprague /);
    await expect(page.locator("#play-title")).toHaveText("Play");
  }
});

test("play goes on after a request fails", { tag: "@server" }, async ({ page }) => {
  const failOnce = (isMeant) =>
    page.route("**/api/play", async (route) => {
      if (!isMeant(route.request().postDataJSON())) return route.fallback();
      await route.abort();
      await page.unroute("**/api/play");
    });
  await start(page, { game: "nim", position: "5 5" });
  await failOnce(({ played }) => played.length === 1);
  await stick(page, 1, 5).click();
  await expect(status(page)).toContainText("There is no answer");

  await failOnce(({ played, advice }) => played.length === 1 && advice);
  await stick(page, 1, 5).click();
  await expect(log(page)).toHaveCount(1);
  await expect(status(page)).toContainText("There is no answer");
  await press(page, "Try again");
  await expect(log(page)).toHaveCount(2);
  await expect(control(page, "Try again")).toBeHidden();
});
