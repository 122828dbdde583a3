import { expect, link, test } from "./fixtures.js";

const YAMA = "game yama(x, y): symmetric; move (x - i, y + 1) for i in 2..x";
const proof = (page) => page.locator("#proof");

async function proveOwn(page, claim) {
  await page.getByLabel("A claim").fill(claim);
  await page.locator("#prove-claim").click();
}

/** Runs the automaton, as its table shows it, on the binary digits of two numbers. */
function accepts(rows, x, y) {
  let state = 0;
  for (let place = 5; place >= 0; place--) {
    const column = new RegExp(`(^| )[${(x >> place) & 1}*][${(y >> place) & 1}*][, ]`);
    const arrow = rows[state].arrows.find((arrow) => column.test(arrow));
    if (!arrow) return false;
    state = Number(arrow.split("→")[1]);
  }
  return rows[state].name.includes("accepts");
}

test("a claim is proved with an automaton that accepts its positions", async ({ page }) => {
  await page.goto(link("explore", { game: YAMA, to: 9 }));
  await expect(page.locator("#explore-basis .badge")).toBeVisible();
  await proveOwn(page, "P == (abs(x - y) <= 1)");
  await expect(proof(page)).toContainText("Proved for every (x, y)");
  await expect(proof(page)).toBeInViewport();
  const rows = await proof(page)
    .locator("tbody tr")
    .evaluateAll((rows) =>
      rows.map((row) => ({
        name: row.firstChild.textContent,
        arrows: [...row.querySelectorAll("code")].map((arrow) => arrow.textContent),
      })),
    );
  for (let x = 0; x < 40; x++) {
    const row = Array.from({ length: 40 }, (_, y) => y);
    expect(row.filter((y) => accepts(rows, x, y))).toEqual(row.filter((y) => (x - y) ** 2 <= 1));
  }
  await expect(proof(page).locator("svg .state")).toHaveCount(rows.length);
  await expect(proof(page).locator("svg .digits")).toHaveCount(
    rows.flatMap((row) => row.arrows).length,
  );
  await page.reload();
  await expect(proof(page)).toContainText("Proved");
  await page.locator("#explore-game").fill("wythoff");
  await expect(proof(page)).toBeHidden();
});

test("a claim that holds in the plot is refuted beyond it, or left undecided", async ({ page }) => {
  await page.goto(link("explore", { game: "{1,2}", to: 30 }));
  await expect(page.locator("#explore-basis .badge")).toBeVisible();
  await proveOwn(page, "P == (n % 3 == 0 or n == 10^20)");
  await expect(page.locator("#verdict")).toContainText("It holds");
  await expect(proof(page)).toContainText(`False at n = 1${"0".repeat(20)}, which is winning`);
  await proveOwn(page, "P == (n * n % 3 == 0)");
  await expect(proof(page)).toContainText("Undecided");
  await expect(proof(page).locator(".badge")).toHaveCount(0);
});

test("a guessed formula has a button that proves it", async ({ page }) => {
  await page.goto(link("explore", { game: "{1,2}", to: 30 }));
  await page.locator("#guesses").getByRole("button", { name: "Prove" }).first().click();
  await expect(proof(page)).toContainText("Proved for every n");
  await expect(proof(page).getByRole("img", { name: "The automaton" })).toBeVisible();
});

/** Gives these formulas as the guesses, each with its basis, which saves the search for them. */
function guessing(page, formulas) {
  const range = { to: 9 };
  const conjectures = formulas.map(([claim, basis]) => ({
    claim,
    basis,
    fitted: range,
    checked: range,
  }));
  return page.route("**/api/guess", (route) => route.fulfill({ json: { conjectures } }));
}

test("a proof changes the badge of its own formula", { tag: "@server" }, async ({ page }) => {
  const claims = ["P == (abs(x - y) <= 1)", "P == (x == y)", "P == (abs(x - y) in {0, 1})"];
  await guessing(
    page,
    claims.map((claim) => [claim, "conjectured"]),
  );
  await page.goto(link("explore", { game: YAMA, to: 9 }));
  const buttons = page.locator("#guesses").getByRole("button", { name: "Prove" });
  const badges = page.locator("#guesses .badge");
  await buttons.nth(0).click();
  await expect(badges).toHaveText(["proved", "conjectured", "conjectured"]);
  await buttons.nth(1).click();
  await expect(badges).toHaveText(["proved", "refuted", "conjectured"]);
});

test(
  "a period is proved only by the formula that states it",
  { tag: "@server" },
  async ({ page }) => {
    const game = "game s(n): move n-1; move n-2; move n-3 if n>400";
    await page.goto(link("explore", { game, to: 9 }));
    await expect(page.locator("#period .basis")).toContainText("proved It is the formula n < 402");
    await guessing(page, [
      ["n < 401 or P == P(n - 4)", "proved"],
      ["n < 403 or grundy == grundy(n - 4)", "proved"],
      ["n < 402 or grundy == grundy(n - 4)", "conjectured"],
    ]);
    await page.reload();
    await expect(page.locator("#period .basis")).toContainText(/^conjectured.*different statement/);
  },
);

test("with no claim, the losing positions and the values are found", async ({ page }) => {
  await page.goto(link("explore", { game: "{1,2}", to: 30, prove: "" }));
  await expect(proof(page).locator("figcaption")).toHaveText([/losing positions/, /its value/]);
});
