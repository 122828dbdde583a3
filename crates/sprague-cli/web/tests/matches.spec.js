// Whole games by the hints. The side that the command line says will win follows them, and must win.

import { expect, sprague, test } from "./fixtures.js";
import { followHints, start } from "./playing.js";

/** Games on boards and graphs, in which no move may need the list. */
const DRAWN = `node-kayles arc-kayles poset hackenbush graph-nim geography juniper-green cram chomp
  tiles clobber nogo amazons notakto nimstring wythoff nim sticks kayles grundy
  conjunctive selective hypergraph ordered`.split(/\s+/);

/** Who must start, if the user is to win. */
function starter(game, position, play = "normal") {
  const flags = ["--json", "--max-moves=1", ...(play === "misere" ? ["--misere"] : [])];
  const { outcome } = JSON.parse(sprague("solve", ...[game || [], position].flat(), ...flags));
  return outcome === "N" ? "you" : "computer";
}

/** Runs in the page. Chooses a game from the menu, and gives the fields that this fills in. */
function pick(name) {
  const menu = document.getElementById("play-catalogue");
  document.getElementById("status").replaceChildren();
  menu.value = name;
  menu.dispatchEvent(new Event("change"));
  return Object.fromEntries(new FormData(menu.form));
}

/** Runs in the page. */
function letStart(first) {
  const choice = document.querySelector(`[name="first"][value="${first}"]`);
  if (!choice.checked) document.getElementById("status").replaceChildren();
  choice.click();
}

async function win(page, game, position, play = "normal") {
  await start(page, { game, position, play, first: starter(game, position, play) });
  const { ending, listed } = await page.evaluate(followHints);
  expect(ending, `${game} ${position}`).toContain("You win!");
  return listed;
}

const QUARTERS = [0, 1, 2, 3];

for (const quarter of QUARTERS) {
  test(`every game of the catalogue is won from its menu entry: ${quarter + 1} of 4`, async ({
    page,
  }) => {
    await start(page, {});
    const { games } = JSON.parse(sprague("games", "--json"));
    expect(games.map(({ name }) => name)).toEqual(expect.arrayContaining(DRAWN));
    for (const { name, title } of games.filter((_, at) => at % QUARTERS.length === quarter)) {
      const { game, position } = await page.evaluate(pick, name);
      expect(game).toContain(name);
      // Only the classic 1-3-5-7 starts lost.
      const first = name === "sticks" ? "computer" : "you";
      expect(starter(game, position), name).toBe(first);
      await page.evaluate(letStart, first);
      const { ending, listed } = await page.evaluate(followHints);
      expect(ending, `${game} ${position}`).toContain("You win!");
      expect((await page.textContent("#play-title")).toLowerCase()).toBe(title.toLowerCase());
      if (DRAWN.includes(name)) expect(listed, name).toBe(0);
    }
  });
}

test("mixed sums are won, with each part on its own board", async ({ page }) => {
  for (const [position, parts, play] of [
    ["cram(2x4) + nim(3)", 2],
    ["nim(2) + node-kayles(path:7)", 2],
    ["chomp(2x3) + wythoff(3, 4) + kayles(5) + clobber(XO/OX)", 4],
    ["top-entails(5) + cram(2x3) + nimstring(1x2)", 3],
    ["hackenbush(0-1,1-2,2-2) + geography(a->b,b->c,c->a at a) + *2", 3],
    ["cram(2x3) + cram(2x3) + kayles(4)", 3, "misere"],
    ["selective(chomp(2x2), node-kayles(path:4)) + nim(1)", 4],
  ]) {
    await start(page, { game: "", position });
    await expect(page.locator(".part"), position).toHaveCount(parts);
    expect(await win(page, "", position, play), position).toBe(0);
  }
});

test("a user's own games are won on their boards", async ({ page }) => {
  for (const [rules, position] of [
    ['game t(B: board): move delete(B, t) for t in placements(B, "oo/o.")', "3x4"],
    ['game w(w: word): move put(w, i, "b") for i in indices(w) if w[i] == "a"', "abaab"],
    [
      "game cut(w: word): move cut(w[:i]) + cut(w[i + 1:]) for i in 1..len(w) - 2 if w[i - 1] == w[i + 1]",
      "abacababa",
    ],
    ["game k(G: graph): move delete(G, v, neighbours(G, v)) for v in vertices(G)", "cycle:7"],
    ["game e(G: graph): move delete_edges(G, e) for e in edges(G)", "grid:2x3"],
    [
      "game t(G: digraph, v: vertex): move (G, u) for u in successors(G, v)",
      "a->b,b->c,a->c,c->d at a",
    ],
    [
      'game c(G: graph of marks): move put(G, v, m) for v in vertices(G, ".") for m in "RB" if all(G[u] != m for u in neighbours(G, v))',
      "path:5",
    ],
    ["game n(G: graph of numbers): move take(G, e, 1) for e in edges(G)", "cycle:5"],
    ["game f(n, most = n - 1): move (n - t, 2 * t) for t in 1..min(n, most)", "20"],
  ])
    expect(await win(page, rules, position), rules).toBe(0);
});
