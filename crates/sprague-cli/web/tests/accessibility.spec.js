import AxeBuilder from "@axe-core/playwright";

import { expect, link, test } from "./fixtures.js";
import { control } from "./playing.js";

/** Each screen, with something that shows once it is complete. */
const SCREENS = [
  [link("play", { position: "2 3 6", why: 1, hint: 1 }), ".stick.hinted"],
  [link("play", { game: "wythoff", position: "5 4" }), ".plane"],
  [link("play", { game: "cram", position: "3x3", first: "computer" }), ".gone"],
  [link("play", { game: "", position: "clobber(XO) + geography(a->b at a)" }), ".graph"],
  [link("play", { game: "node-kayles", position: "cycle:5", edit: 1 }), "#new-vertex"],
  [link("explore", { game: "{1,2}", claim: "P == (" }), "#claim-form mark"],
  [link("explore", { game: "yama", to: 5, prove: "P == (abs(x - y) <= 1)" }), "#proof .badge"],
  [link("explore", { game: "cram", family: "mxn", to: 3 }), "#families button"],
  [link("watch", { round: 100 }), "#measures table"],
];

test("every screen passes the scan and fits", async ({ page, isStatic }) => {
  // The scan is slow, so the two builds share the two looks.
  const [colorScheme, width] = isStatic ? ["dark", 320] : ["light", 1200];
  await page.emulateMedia({ colorScheme });
  await page.setViewportSize({ width, height: 800 });
  for (const [address, sign] of SCREENS) {
    await page.goto(address);
    await expect(page.locator(sign).first()).toBeVisible();
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ preload: false })
      .analyze();
    expect(
      violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`),
      address,
    ).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), address).toBe(width);
  }
});

test("the reader's choice of theme outlasts a reload @once", async ({ page }) => {
  await page.goto("/");
  await control(page, "Dark theme").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
