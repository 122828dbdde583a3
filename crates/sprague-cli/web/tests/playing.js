// What a player does, with a mouse or with a keyboard alone.

import { expect, link } from "./fixtures.js";

export const status = (page) => page.locator("#status");
export const log = (page) => page.locator("#log li");
export const control = (page, name) => page.getByRole("button", { name, exact: true });
export const stick = (page, row, number) => control(page, `Row ${row}, stick ${number}`);
export const sticks = (page) => page.locator("button.stick");

/** Opens a game, and waits until it is the user's turn or the end. */
export async function start(page, settings) {
  if (page.url() !== "about:blank") await status(page).evaluate((line) => line.replaceChildren());
  await page.goto(link("play", settings));
  await expect(status(page)).toContainText(/Your move|No move is left|Hint|Editing/);
}

export async function press(page, ...names) {
  for (const name of names) await control(page, name).click();
}

export async function type(page, move) {
  await page.locator("#choices").evaluate((panel) => (panel.open = true));
  await page.getByLabel("Or type a move").fill(move);
  await page.keyboard.press("Enter");
}

export async function centre(target) {
  const { x, y, width, height } = await target.boundingBox();
  return [x + width / 2, y + height / 2];
}

export async function drag(page, first, last) {
  await first.hover();
  await page.mouse.down();
  await page.mouse.move(...(await centre(last)), { steps: 3 });
  await page.mouse.up();
}

const hasFocus = (target) => target.evaluate((node) => node.matches(":focus-within"));

export async function tabTo(page, target) {
  const focusIsAfter = (node) =>
    node.compareDocumentPosition(document.activeElement) === Node.DOCUMENT_POSITION_FOLLOWING;
  const key = (await target.evaluate(focusIsAfter)) ? "Shift+Tab" : "Tab";
  for (let presses = 0; presses < 30 && !(await hasFocus(target)); presses++)
    await page.keyboard.press(key);
  expect(await hasFocus(target)).toBe(true);
}

/** Walks to a button of the board with the arrow keys: first to its row, then along it. */
export async function arrowTo(page, target) {
  await tabTo(page, page.locator("#board"));
  const [goalX, goalY] = await centre(target);
  for (let presses = 0; presses < 30 && !(await hasFocus(target)); presses++) {
    const [x, y] = await centre(page.locator(":focus"));
    const upright = Math.abs(goalY - y) > 5;
    await page.keyboard.press(
      upright ? (goalY > y ? "ArrowDown" : "ArrowUp") : goalX > x ? "ArrowRight" : "ArrowLeft",
    );
  }
  await expect(target).toBeFocused();
}

/**
 * Plays a whole game by the hints, which must win it. `makeMove` gets the marked buttons.
 */
export async function winByHints(page, askForHint, makeMove) {
  const marked = page.locator("#board .hinted");
  for (;;) {
    await expect(status(page)).toContainText(/Your move|Move again|No move is left/);
    if (/No move is left/.test(await status(page).textContent())) break;
    const made = await log(page).count();
    await askForHint(control(page, "Hint"));
    await expect(marked.first()).toBeVisible();
    await makeMove(marked);
    await expect(log(page).nth(made)).toContainText("You");
  }
  await expect(status(page)).toContainText("You win!");
}

/**
 * Runs in the page, which is many times quicker than driving it: makes each hinted move on its
 * board, or from the list if none is marked there. Gives the last status, and how many moves came
 * from the list.
 */
export async function followHints() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const said = () => document.getElementById("status").textContent;
  const until = (isReady) =>
    new Promise((resolve, reject) => {
      const look = () => isReady() && (watcher.disconnect(), resolve());
      const watcher = new MutationObserver(look);
      watcher.observe(document.body, { childList: true, subtree: true });
      const giveUp = () => reject(new Error(`stuck at “${said()}” in ${location.hash}`));
      AbortSignal.timeout(60_000).addEventListener("abort", giveUp);
      look();
    });
  let listed = 0;
  for (;;) {
    await until(() => /Your move|Move again|No move is left|no answer|not allow/.test(said()));
    if (!/Your move|Move again/.test(said())) return { ending: said(), listed };
    document.getElementById("hint").click();
    await until(() => said().startsWith("Hint."));
    if (/No move wins|guess/.test(said())) return { ending: said(), listed };
    const marked = all("#board .hinted");
    if (marked.length === 0) listed += 1;
    if (marked[0]?.matches(".stick:not(.spot)")) {
      for (const node of marked.slice(0, -1))
        node.dispatchEvent(
          new KeyboardEvent("keydown", { key: "ArrowRight", shiftKey: true, bubbles: true }),
        );
      marked[0].click();
    } else
      for (const node of marked.length > 0 ? marked : all("#choices[open] .hinted")) node.click();
    await until(() => {
      for (const choice of all(".picks .hinted:enabled")) {
        choice.click();
        choice.disabled = true;
      }
      return !said().startsWith("Hint.");
    });
  }
}

export const click = (target) => target.click();

export const byKeys = (page) => async (target) => {
  await tabTo(page, target);
  await page.keyboard.press("Enter");
};
