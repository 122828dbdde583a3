// Whatever Explore states belongs to the game and the range in view, and says so.

import { download, pixelsOf, probe, rules, texts, watchWriting } from "./exploring.js";
import { expect, link, sprague, test } from "./fixtures.js";
import { control } from "./playing.js";

const THREE_HEAPS = "game heaps(x, y, z): symmetric; move (x - i, y, z) for i in 1..x";
const report = (...words) => JSON.parse(sprague(...words, "--json"));

/** Goes to a plot, with no problem of the last one left to be mistaken for its own. */
async function visit(page, settings) {
  await page.locator(".problem").evaluateAll((all) => all.forEach((it) => it.remove()));
  await page.goto(link("explore", settings));
}

test("a quotient names its generators and what it covers", async ({ page }) => {
  const card = page.locator("#quotient");
  await page.goto(link("explore", { game: "{1,2,3}", to: 9 }));
  await expect(card).toContainText("a is heap 1, b is heap 2");
  await expect(card).toContainText("For every sum, with period 4");
  await page.goto(link("explore", { game: "wythoff", to: 9 }));
  await expect(card).toContainText("a is (0, 1), b is (1, 1), c is (1, 3)");
  await expect(card).toContainText("16 positions: coordinates up to 3");
  await page.goto(link("explore", { game: "moore-nim:k=2", rest: 2, to: 3 }));
  await expect(card).toContainText("positions: (1, 2, 3), and all that can follow");
});

test("the facts of a family speak of its size, and of their own range @once", async ({ page }) => {
  await page.goto(link("explore", { game: "cram", to: 5, at: 3 }));
  await expect(probe(page)).toContainText("The position 2xn with n = 3 has value 1");
  await expect(page.locator("#quotient")).toContainText(
    /a is 2x1.*Only for sums of [\d,]+ positions/,
  );
  expect((await download(page, "CSV")).text).toMatch(/^n,grundy\n/);
  await expect(page.locator("#period")).not.toContainText("Working");
  await expect(page.locator("#facts")).not.toContainText(/heap|coordinates/i);
});

test("a search for a period that runs out of time claims nothing", async ({ page }) => {
  await page.goto(link("explore", { game: "officers", to: 9 }));
  await expect(page.locator("#period")).toContainText(/Unknown.*search stopped/);
  await expect(page.locator("#period .badge")).toHaveCount(0);
});

test("nothing of the last game stays while the next one loads @once", async ({ page }) => {
  await page.goto(link("explore", { game: "nim", to: "1e5", claim: "grundy == n" }));
  await expect(page.locator("#period .badge")).toHaveText("proved");
  await expect(page.locator("#verdict")).toContainText("It holds");
  await rules(page).fill("game slow(n): move n - gcd(n, k * k + 1) for k in 1..n");
  const view = page.locator("#explore-view");
  expect(await view.locator(".badge").count()).toBe(0);
  expect(await page.locator("#explore-title").textContent()).not.toContain("Nim");
  await expect(page.locator("#explore-title")).toContainText("Slow");
  await expect(page.locator("#chart")).toHaveCSS("opacity", "0");
  await expect(page.locator("[inert] #save-csv")).toHaveCount(1);
});

test("a slice is checked, drawn and saved as that slice @once", async ({ page }) => {
  await watchWriting(page);
  await page.goto(link("explore", { game: THREE_HEAPS, rest: 40, to: 15, claim: "grundy < 16" }));
  const verdict = page.locator("#verdict");
  await expect(verdict).toContainText("It fails at (0, 0, 40), which has value 40");
  await page.getByLabel("A claim").fill("grundy >= 32");
  await expect(verdict).toContainText("It fails at (0, 0, 0)");
  await page.getByLabel("A claim").fill("grundy == x xor y xor z");
  await expect(verdict).toContainText(/x, y up to 15 and z = 40.*x, y, z up to 15/);
  expect(await texts(page.locator("#chart"))).toContain("z = 40");
  expect(await download(page, "CSV")).toEqual({
    name: "heaps-z-40.csv",
    text: sprague("table", THREE_HEAPS, "--to", "15", "--slice", "z=40", "--format", "csv"),
  });
});

test("every kind of family is explored over one size and over two @once", async ({ page }) => {
  for (const [game, family, position] of [
    ["conjunctive", "kayles(m), nim(n)", "kayles(3), nim(2)"],
    ["selective", "kayles(m), nim(n)", "kayles(3), nim(2)"],
    ["hypergraph:edges=0-1,1-2", "kayles(m), nim(n), nim(2)", "kayles(3), nim(2), nim(2)"],
    ["ordered:order=0-1,0-2", "kayles(m), nim(n), nim(2)", "kayles(3), nim(2), nim(2)"],
    ["pass", "kayles(m), nim(n)", "kayles(3) + nim(2)"],
    ['game g(B: board): move delete(B, t) for t in placements(B, "oo/o.")', "mxn", "3x2"],
    ["game g(w: word): move w[:i] for i in indices(w) if w[i] == w[-1]", "a^mba^n", "aaabaa"],
    ["clobber", "(XO)^mX^n", "XOXOXOXX"],
    ["geography", "bipartite:m,n at 0", "bipartite:3,2 at 0"],
  ]) {
    await page.goto(link("explore", { game, to: 3, at: 3 }));
    await expect(probe(page)).toContainText(/with n = 3 has value/);
    await control(page, "Two sizes").click();
    await expect(page.getByLabel("Family")).toHaveValue(family);
    await page.goto(link("explore", { game, family, to: 3, at: "3_2" }));
    const { grundy } = report("solve", game, position, "--plain");
    await expect(probe(page)).toContainText(`with m = 3, n = 2 has value ${grundy}.`);
  }
});

test("loony and drawn positions are drawn, and named @once", async ({ page }) => {
  await watchWriting(page);
  const chart = page.locator("#chart");
  for (const [settings, name, colour] of [
    [{ game: "top-entails" }, "loony", "purple"],
    [{ game: "game g(n): move n - 1; move n if n == 2" }, "drawn", "green"],
    [{ game: "game g(x, y): move (x - 1, y); move (x, y) if x == 2", losing: 1 }, "drawn", "green"],
  ]) {
    await page.goto(link("explore", { ...settings, to: 6 }));
    await expect(probe(page)).toContainText("Point at");
    await expect.poll(() => texts(chart)).toContain(name);
    // More than the key of a legend has.
    expect(await pixelsOf(chart, colour)).toBeGreaterThan(130);
  }
});

test("errors name no flag or shell, and set their examples as code", async ({ page }) => {
  for (const settings of [
    { game: "4 7" },
    { game: "kayles(3)" },
    { game: "nim", to: "1e12" },
    { game: "cram", family: "2x3" },
    { game: "wythoff", to: 3, claim: "x ^ y" },
  ]) {
    await visit(page, settings);
    await expect(page.locator("#explore-view .problem")).toBeVisible();
    expect(await page.locator("#explore-view").innerText()).not.toMatch(/`|--\w|shell|quotes| '/);
  }
  await page.goto(link("play", { game: "kayles", position: "7 + nim 3" }));
  await expect(page.locator("#play-view .problem code").last()).toHaveText("kayles(7) + nim(3)");
});

test("a range that was left blank is plotted as far as a few seconds reach", async ({ page }) => {
  await page.goto(link("explore", { game: "cram", family: "7xn", at: 1 }));
  await expect(page.locator("#explore-basis")).toContainText("Cut short");
  await expect(probe(page)).toContainText("with n = 1 has value 1");
});

test("a usual range that gives nothing in time is made smaller @server", async ({ page }) => {
  const error = { kind: "time", message: "the time limit was reached" };
  await page.route("**/api/values", (route) =>
    route.request().postDataJSON().to === "300"
      ? route.fulfill({ json: { error } })
      : route.fallback(),
  );
  await page.goto(link("explore", { game: "nim", at: 60 }));
  await expect(probe(page)).toContainText("Heap 60 has value 60");
  await expect(page.getByLabel("Up to")).toHaveAttribute("placeholder", "60");
});
