import { download, probe, rules } from "./exploring.js";
import { expect, link, sprague, test } from "./fixtures.js";
import { centre, control } from "./playing.js";

const picture = (page) => page.locator("#chart").evaluate((canvas) => canvas.toDataURL());

test("an error in a rule is marked in place, and the plot follows the mended rule", async ({
  page,
}) => {
  await page.goto(link("explore", { game: "nim" }));
  await rules(page).fill("# 🎲 <b>dice</b>\ngame mine(n):\n  move n - k for k in 1..mim(n, 3)");
  await expect(page.locator("#explore-form mark")).toHaveText("mim");
  await expect(page.locator("#explore-game-problem")).toContainText(/Line 3.*min/);
  await rules(page).fill("game mine(n): move n - 6 // (5 - n) if n > 3");
  await expect(page.locator("#explore-game-problem")).toContainText(/zero/);
  await rules(page).fill("game mine(n): move n - k for k in 1..3");
  await expect(page.locator("#explore-form mark")).toHaveCount(0);
  await expect(page.locator("#period")).toContainText(/4 from heap 0.*proved/);
  await expect(page.locator("#quotient")).toContainText("Order 6");
  await page.goBack();
  await expect(rules(page)).toHaveValue("nim");
});

test("a guessed formula and one's own are checked", async ({ page }) => {
  await page.goto(link("explore", { game: "{1,3,4}" }));
  const [claim, verdict] = [page.getByLabel("A claim"), page.locator("#verdict")];
  await claim.fill("P == (n % 7 == 0)");
  await expect(verdict).toContainText("It fails at 2, which is losing");
  await claim.fill("grundy == 1");
  await expect(verdict).toContainText("It fails at 0, which has value 0");
  await claim.fill("P == (m % 7 == 0)");
  await expect(page.locator("#claim-form mark")).toHaveText("m");
  await expect(page.locator("#guesses .badge").first()).toHaveText(/proved|conjectured/);
  await page.locator("#guesses button").first().click();
  await expect(verdict).toContainText(/It holds for n up to 300.*computed/);
});

test("the pointer and the keys find values and winning moves @once", async ({ page }) => {
  await page.goto(link("explore", { game: "wythoff", to: 8 }));
  await expect(probe(page)).toContainText("Point at");
  await page.locator("#chart").hover();
  await expect(probe(page)).toContainText(/\(4, 4\) has value 7\. To win/);
  await page.mouse.move(0, 0);
  await page.locator("#chart").focus();
  for (const key of ["Right", "Right", "Up", "Up"]) await page.keyboard.press(`Arrow${key}`);
  await expect(probe(page)).toHaveText("(1, 2) has value 0. The player to move loses.");
});

test("a link keeps the pan and the zoom, and Back undoes them @once", async ({ page, context }) => {
  await page.goto(link("explore", { game: "{2,5,7}", to: "1e6" }));
  await expect(page.locator("#period")).toContainText("22");
  const whole = await picture(page);
  const [x, y] = await centre(page.locator("#chart"));
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -3000);
  await expect(page).toHaveURL(/zoom=/);
  const zoomed = page.url();
  await page.mouse.down();
  await page.mouse.move(x - 200, y, { steps: 4 });
  await page.mouse.up();
  await expect(page).not.toHaveURL(zoomed);
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(probe(other)).toContainText("Point at");
  await page.mouse.move(x + 1, y);
  await other.mouse.move(x + 1, y);
  await expect(probe(page)).toContainText(/Heap \d{6} .*(win|loses)/);
  await expect(probe(other)).toHaveText(await probe(page).textContent());
  await page.mouse.move(0, 0);
  await page.goBack();
  await expect.poll(async () => (await picture(page)) === whole).toBe(true);
});

test("downloads are what the command line writes", async ({ page }) => {
  await page.goto(link("explore", { game: "kayles", to: 99 }));
  await expect(probe(page)).toContainText("Point at");
  const values = (format) => sprague("values", "kayles", "--to", "99", "--format", format);
  expect((await download(page, "CSV")).text).toBe(values("csv"));
  expect((await download(page, "b-file")).text).toBe(values("bfile"));
  expect((await download(page, "PNG")).text.slice(1, 4)).toBe("PNG");

  await page.goto(link("explore", { game: "wythoff", to: 2 }));
  await expect(control(page, "Losing only")).toBeVisible();
  expect((await download(page, "CSV")).text).toBe(
    sprague("table", "wythoff", "--to", "2", "--format", "csv"),
  );
  expect((await download(page, "b-file")).text).toBe("0 0\n1 1\n2 1\n3 2\n4 2\n5 2\n");
});

test("more coordinates give a slice, and boards a family @once", async ({ page }) => {
  const game =
    "game three(x, y, z): move (k, y, z) for k in 0..x - 1; move (x, y, k) for k in 0..z - 1";
  await page.goto(link("explore", { game, rest: 5, at: "3_1" }));
  await expect(probe(page)).toContainText("(3, 1, 5) has value 6");
  await page.goto(link("explore", { game: "node-kayles", at: 8 }));
  await expect(probe(page)).toContainText("path:n with n = 8 has value 0");
});

test("a range that is too large names the limit", async ({ page }) => {
  await page.goto(link("explore", { to: "1e12" }));
  await expect(page.locator("#explore-problem")).toContainText("memory limit");
});
