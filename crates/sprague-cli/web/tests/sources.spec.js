// The gallery of examples, and files from the disk.

import { readFileSync, readdirSync } from "node:fs";

import { probe, rules } from "./exploring.js";
import { expect, link, test } from "./fixtures.js";
import { control } from "./playing.js";

const EXAMPLES = new URL("../page/examples/", import.meta.url);
const FILES = readdirSync(EXAMPLES).map((name) =>
  readFileSync(new URL(name, EXAMPLES), "utf8").trimEnd(),
);
const notice = (page) => page.locator(".notice:visible");
const position = (page) => page.locator("#play-position");

async function open(page, name, contents) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    control(page, "Open file").click(),
  ]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
}

/** A text as editors save it. */
function savings(text) {
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const wide = () => Buffer.from(windows, "utf16le");
  return [text, text.replaceAll("\n", "\r"), windows, wide(), wide().swap16()];
}

for (const [view, expectReady] of [
  ["play", (page) => expect(page.locator("#hint")).toHaveAttribute("aria-disabled", "false")],
  ["explore", (page) => expect(page.locator("#explore-basis .badge")).toBeVisible()],
]) {
  test(`every example of the gallery is a file of the project, and works in ${view}`, async ({
    page,
  }) => {
    await page.goto(link(view));
    const seen = [];
    for (let index = 0; index < FILES.length; index++) {
      await control(page, "Examples").click();
      const card = page.getByRole("dialog").locator(".shelf button").nth(index);
      await card.click();
      const game = await page.locator(`#${view}-game`).inputValue();
      const title = new RegExp(`^${/^game (\w+)/m.exec(game)[1].replaceAll("_", " ")}\\b`, "i");
      await expect(page.locator(`#${view}-title`)).toHaveText(title);
      await expectReady(page);
      await expect(page.locator(".problem:visible")).toHaveCount(0);
      seen.push(game);
    }
    expect(seen.sort()).toEqual(FILES.toSorted());
  });
}

test("a rule file opens however it was saved @once", async ({ page }) => {
  await page.goto(link("explore"));
  for (let index = 0; index < 5; index++) {
    const text = `# <b>×</b> ${index}\ngame mine(n):\n\tmove n − k for k in 1..3`;
    await open(page, index % 2 ? "rules.txt" : "mine.game", savings(`${text}\n`)[index]);
    await expect(rules(page)).toHaveValue(text);
    await expect(page.locator("#explore-rules")).toContainText(`<b>`);
    await expect(probe(page)).toContainText("Point at");
  }
});

test("opened rules get a start that suits them @once", async ({ page }) => {
  await page.goto(link("play"));
  await open(page, "a.game", 'game g(B: board): move delete(B, t) for t in placements(B, "ooo")');
  await expect(position(page)).toHaveValue("3x4");
  await open(page, "a.game", "game g(x, y): move (x - 1, y)");
  await expect(position(page)).toHaveValue("7 5");
});

test("a graph opens however it was saved, in a game that takes it", async ({ page }) => {
  await page.goto(link("explore"));
  for (let way = 0; way < 5; way++) {
    await open(page, "<i>.csv", savings(`source;target\nZoë;b${way}\nb${way};c\n`)[way]);
    await expect(position(page)).toHaveValue(`Zoë-b${way},b${way}-c`);
    await expect(notice(page)).toContainText("Opened “<i>.csv”");
  }
  await expect(page.locator("#play-game")).toHaveValue("node-kayles");
  await open(page, "path.tgf", "1\n2\n3\n#\n1 2\n2 3\n");
  await expect(position(page)).toHaveValue("1-2,2-3");

  await page.goto(link("play", { game: "geography" }));
  await expect(page.locator("#play-title")).toContainText("Geography");
  await open(page, "arcs.csv", "from,to\na,b\nb,c\n");
  await expect(position(page)).toHaveValue("a->b,b->c at a");
  await expect(notice(page)).toContainText("read as an arc");
});

test("a file that cannot be read says why, and one of two meanings asks @once", async ({
  page,
}) => {
  await page.goto(link("play"));
  for (const [name, contents, cause] of [
    ["a.game", Buffer.from("game g(n):\n  move 2 × n", "latin1"), "Line 2 is not UTF-8"],
    ["a.game", "", "empty"],
    ["a.csv", "0,1\n".repeat(60_000), "limit of 200 kB"],
    ["a.dot", "graph {\n a -- b", "not opened"],
    ["a.csv", "u,v\nAnn,Bo\nBo,Cy\n", "Read it as"],
  ]) {
    await open(page, name, contents);
    await expect(notice(page)).toContainText(cause);
    await expect(page.locator("#play-game")).toHaveValue("sticks");
  }
  await control(page, "Edges under a heading").click();
  await expect(position(page)).toHaveValue("Ann-Bo,Bo-Cy");
});
