// Positions as they are drawn in play, and moves as they are made.

import assert from "node:assert/strict";
import { button, history, move, playFrom, press, settled, visit, write } from "./actions.js";
import { everywhere, onPage } from "./harness.js";

/** @import { Page } from "playwright-core" */
/** @import { Solution, Standing } from "../page/messages.js" */

everywhere("a game of leaves is lost by clicking", async (page) => {
  await visit(page, "leaves", "Play");
  await playFrom(page, "1-2 1-3 3-4 root=1");
  await press(page.locator(".board .node[role=button]", { hasText: "2" }));
  await page.getByRole("heading", { name: "The engine wins" }).waitFor();
  assert.match(await page.locator(".news").innerText(), /lost at move 1, “remove 2”\. “remove 4” would have won/);
  await button(page, "Undo").click();
  await button(page, "Hint").click();
  assert.equal(await page.locator(".node[data-hint]").textContent(), "4");
});

everywhere("a game of Nim is won by taking stones", async (page) => {
  await visit(page, "nim", "Play");
  await playFrom(page, "1 3");
  await press(page.locator(".heap").nth(1).locator(".stone").nth(1));
  await page.getByText("The engine played").first().waitFor();
  await page.locator(".stone[role=button]").press("Enter");
  await page.getByRole("heading", { name: "You win" }).waitFor();
});

onPage("a move has a control beside a heap too large to draw, and can be typed among too many", async (page) => {
  await visit(page, "nim", "Play");
  await playFrom(page, "64 64 5");
  assert.equal(await page.locator(".moves button").count(), 133);
  await playFrom(page, "2000 3");
  await page.getByLabel("The position after your move").fill("1500 3");
  await button(page, "Move").click();
  await page.getByText("The engine played").first().waitFor();
  assert.equal((await history(page))[0], "part 2: subtract 500");
});

everywhere("a click plays the least move over a cell, or waits for a second cell", async (page) => {
  await visit(page, "chomp", "Play");
  await playFrom(page, "5 4 1");
  await button(page, "b1").hover();
  assert.equal(await page.locator(".square.lit").count(), 7);
  await move(page, "a3");
  assert.deepEqual([(await history(page))[0], await button(page, "a1").count()], ["remove a3", 0]);

  await visit(page, "domineering", "Play");
  await playFrom(page, "3 3");
  await page.getByText("You play first (Vertical).").waitFor();
  await press(button(page, "b2"));
  await page.getByText("Several moves change that").waitFor();
  await move(page, "b3");
  assert.equal((await history(page))[0], "# at b2, b3");
});

everywhere("a board stays in one piece where the rules split, mirror and turn it", async (page) => {
  const gone = () => page.locator(".board .gone").evaluateAll((cells) => cells.map((cell) => cell.dataset.spot));
  const removed = async () => (await history(page)).flatMap((words) => words.match(/[a-z]\d/g) ?? []);
  for (const [game, opening, cells, controls] of /** @type {const} */ ([
    ["kayles", "12", ["k1"], 12],
    ["cram", "4 5", ["e4", "e3"], 20],
  ])) {
    await visit(page, game, "Play");
    await playFrom(page, opening);
    assert.equal(await page.locator(".square[role=button]").count(), controls);
    await move(page, ...cells);
    assert.equal((await history(page))[0], `remove ${cells.toSorted().join(", ")}`);
    assert.deepEqual((await gone()).sort(), (await removed()).sort());
    const before = await gone();
    await page.reload();
    await page.locator(".history li").nth(1).waitFor();
    assert.deepEqual([await gone(), await page.locator(".board .grid").count()], [before, 1]);
  }
});

onPage("a hint marks the one move that it names, and a long row stays in sight", async (page) => {
  await visit(page, "cram", "Play");
  await playFrom(page, "3 4");
  await button(page, "Hint").click();
  const marked = await page.locator(".square[data-hint]").evaluateAll((cells) => cells.map((it) => it.dataset.spot));
  assert.equal(await page.locator(".news").innerText(), `“remove ${marked.join(", ")}” wins.`);

  await visit(page, "fibonacci-nim", "Play");
  await playFrom(page, "50");
  assert(await page.locator(".board").evaluate((board) => board.scrollWidth === board.clientWidth));
});

const TOKENS = `from lastmove import split
def start(arrows: tuple[tuple[int, int], ...], tokens: tuple[int, ...]):
    global out
    out = arrows
    return split(*tokens)
def moves(at):
    return [v for u, v in out if u == at]
`;

everywhere("tokens are moved along a graph, whether or not the file calls it one", async (page) => {
  await visit(page, "geography", "Play");
  await playFrom(page, "4 1 1-2 2-3 3-1 1-4 4-2");
  await move(page, "4");
  assert.deepEqual(await history(page), ["move 1 → 4", "move 4 → 2"]);
  assert.deepEqual(await page.locator(".board .held > text").allTextContents(), ["1", "2", "4"]);

  await visit(page, "my-game", "Table");
  await write(page, TOKENS);
  await settled(page);
  await page.getByLabel("Position", { exact: true }).fill("arrows=1-3 2-3 1-4 2-4 3-4 tokens=1 2");
  await button(page, "Explain").click();
  await button(page, "Play from here").click();
  await move(page, "2", "3");
  assert.equal((await history(page))[0], "part 2: move 2 → 3");
});

/** Runs in the page: the parts that each control on screen, or each pair of them, would leave. Nothing is sent. */
function tryEveryControl() {
  const [realFetch, asked] = [window.fetch, /** @type {string[][]} */ ([])];
  window.fetch = (_, request) => new Promise(() => asked.push(JSON.parse(String(request?.body)).parts));
  const click = (/** @type {Element | null} */ element) => element?.dispatchEvent(new MouseEvent("click"));
  const unmark = () => click(document.querySelector(".board .marked"));
  for (const first of document.querySelectorAll(".moves button, .board [role=button]")) {
    click(first);
    if (!first.matches(".marked")) continue;
    for (const second of document.querySelectorAll(".board .open:not(.marked)")) {
      click(second);
      if (first.matches(".marked")) continue;
      unmark();
      click(first);
    }
    unmark();
  }
  window.fetch = realFetch;
  return asked;
}

/** @type {(page: Page, standing: Standing) => Promise<[unknown, unknown]>} What is drawn, and what should be. */
async function drawnAndMeant(page, { parts, graph }) {
  const texts = (/** @type {string} */ selector) => page.locator(`.board ${selector}`).allTextContents();
  const marks = (/** @type {string[]} */ rows) => rows.join("").replaceAll(" ", "");
  if (graph) return [await texts(".node:has(.token) > text"), graph.layers[0].items.flat()];
  if (parts[0].tree) return [(await texts(".node:not(.gone)")).sort(), parts[0].tree.map(({ label }) => label).sort()];
  if (parts[0].grid) return [marks(await texts(".square")), marks(parts.flatMap(({ grid = [] }) => grid))];
  if (!parts[0].heaps) return [await texts("> code"), parts.map(({ named }) => named)];
  const count = (/** @type {Element[]} */ heaps) =>
    heaps.map((heap) => heap.querySelectorAll(".stone:not(.gone)").length);
  const sizes = [
    await page.locator(".heap").evaluateAll(count),
    parts.flatMap(({ heaps = [] }) => heaps.map(({ size }) => size)),
  ];
  const [drawn, meant] = sizes.map((heaps) => heaps.filter(Boolean).sort());
  return [drawn, meant];
}

onPage("every built-in is played to its end, with its position drawn and a control for every move", async (page) => {
  /** @type {Promise<Solution> | undefined} */
  let latest;
  page.on("response", (response) => response.url().endsWith("/explain") && (latest = response.json().catch(() => {})));
  const heading = page.locator("#views:not(.stale) #play-result:not([aria-busy]) > h3", {
    hasNotText: "The engine moves",
  });
  const distinct = (/** @type {string[][]} */ sums) => new Set(sums.map((parts) => String(parts.toSorted())));
  for (const game of await page.locator("#game optgroup option").allInnerTexts()) {
    await visit(page, game, "Play");
    const seen = new Set();
    for (let made = 0; ; made++) {
      const isOver = (await heading.innerText()) !== "Your move";
      const standing = (await latest)?.standing;
      assert(standing, game);
      const where = `${game} at ${standing.text}`;
      if (standing.parts.length) assert.deepEqual(...(await drawnAndMeant(page, standing)), where);
      // A draw on a graph has no end, and goes round.
      if (isOver || (seen.has(standing.text) && standing.outcome === "draw")) break;
      seen.add(standing.text);
      const listed = distinct(standing.choices.map(({ parts }) => parts));
      assert.deepEqual(distinct(await page.evaluate(tryEveryControl)), listed, where);

      const controls = await page.locator(".moves button, .board [role=button]").all();
      await controls[controls.length >> 1].dispatchEvent("click");
      if (await page.locator(".board .marked").count()) await page.locator(".board .open:not(.marked)").first().click();
      await page
        .locator(".history li")
        .nth(2 * made)
        .waitFor();
    }
  }
});
