import { expect, link, test } from "./fixtures.js";
import {
  arrowTo,
  byKeys,
  click,
  control,
  drag,
  log,
  status,
  stick,
  sticks,
  tabTo,
  winByHints,
} from "./playing.js";

test("the first screen is 1-3-5-7, and a whole game is won by mouse", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("The crossing-out game");
  await expect(sticks(page)).toHaveCount(16);
  await control(page, "Hint").click();
  await expect(status(page)).toContainText("No move wins");
  await page.getByRole("radio", { name: "Computer" }).check();
  await winByHints(page, click, (marked) => drag(page, marked.last(), marked.first()));
  await expect(sticks(page)).toHaveCount(0);
  await expect(log(page).last()).toContainText("You");
});

test("a whole misère game is won by keyboard @once", async ({ page }) => {
  await page.goto(link("play", { position: "2 3 6" }));
  await tabTo(page, page.getByRole("radio", { name: "normal" }));
  await page.keyboard.press("ArrowRight");
  await expect(page.locator("#play-rules")).toContainText("Whoever moves last loses");
  await winByHints(page, byKeys(page), async (marked) => {
    await arrowTo(page, marked.first());
    for (let more = (await marked.count()) - 1; more > 0; more--)
      await page.keyboard.press("Shift+ArrowRight");
    await page.keyboard.press("Enter");
  });
  await expect(log(page).last()).toContainText("Computer");
});

test("the computer punishes a mistake, and Undo and Back take it back @once", async ({ page }) => {
  await page.goto(link("play", { position: "1 2" }));
  await stick(page, 1, 1).click();
  await expect(status(page)).toContainText("The computer wins");
  await control(page, "Undo").click();
  await expect(sticks(page)).toHaveCount(3);
  await page.goBack();
  await expect(status(page)).toContainText("The computer wins");
  await page.goBack();
  await expect(sticks(page)).toHaveCount(3);
});

test("a link reproduces a game, and one with an illegal move says so @once", async ({
  page,
  context,
}) => {
  await page.goto("/");
  await drag(page, stick(page, 4, 3), stick(page, 4, 4));
  await expect(log(page)).toHaveText([/take 2, leaving 2 and 3/, /Computer/]);
  await control(page, "Why?").click();
  await expect(page.locator(".steps")).toBeVisible();
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.locator(".steps")).toBeVisible();
  expect(await other.locator("main").ariaSnapshot()).toEqual(
    await page.locator("main").ariaSnapshot(),
  );

  await other.goto(link("play", { game: "kayles", position: "9", move: "take 3 from 1 at 1" }));
  await expect(status(other)).toContainText("Move 1 of this link is not legal");
  await expect(sticks(other)).toHaveCount(9);
});

test("each heap game keeps to its own rules @once", async ({ page }) => {
  await page.goto(link("play", { game: "kayles", position: "9" }));
  await drag(page, stick(page, 1, 2), stick(page, 1, 4));
  await expect(status(page)).toContainText("do not allow");

  await page.goto(link("play", { game: "nim", position: "9 2" }));
  await expect(sticks(page)).toHaveCount(11);
  await drag(page, stick(page, 1, 2), stick(page, 1, 4));
  await expect(log(page).first()).toContainText("take 3, leaving 6");

  await page.goto(link("play", { game: "grundy", position: "8" }));
  await control(page, "Split row 1 before stick 5").click();
  await expect(status(page)).toContainText("do not allow");
  await control(page, "Split row 1 before stick 2").click();
  await expect(log(page).first()).toContainText("split into 1 and 7");

  await page.goto(link("play", { position: "5", first: "computer", move: "take 1 from 1 at 3" }));
  await expect(sticks(page)).toHaveCount(4);
  await drag(page, stick(page, 1, 2), stick(page, 1, 4));
  await expect(status(page)).toContainText("cannot jump a gap");
});

test("a bad position is marked, and mending it brings the game back @once", async ({ page }) => {
  await page.goto("/");
  const rows = page.getByLabel("Rows or position");
  await rows.fill("3 five 7");
  await expect(page.locator("#play-form mark")).toHaveText("five");
  await rows.fill("||| ||");
  await expect(sticks(page)).toHaveCount(5);
  await expect(page.locator("#play-form mark")).toHaveCount(0);
});
