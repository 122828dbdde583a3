// What a player does, with a mouse or with a keyboard alone.

import { expect } from "./fixtures.js";

export const status = (page) => page.locator("#status");
export const log = (page) => page.locator("#log li");
export const control = (page, name) => page.getByRole("button", { name, exact: true });
export const stick = (page, row, number) => control(page, `Row ${row}, stick ${number}`);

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
  const marked = page.locator("#board .hinted, #choices[open] .hinted");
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

export const click = (target) => target.click();

export const byKeys = (page) => async (target) => {
  await tabTo(page, target);
  await page.keyboard.press("Enter");
};
