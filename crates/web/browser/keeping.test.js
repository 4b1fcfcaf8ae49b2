// No work is lost.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { button, cell, history, move, open, playFrom, rules, takeUpTo, visit, write } from "./actions.js";
import { everywhere, onPage } from "./harness.js";

everywhere("rules that the released page has stored still open, whole", async (page) => {
  const [own, edited] = [`# 🎲 é\n${takeUpTo(6)}`, `${takeUpTo(4)}\n\n`];
  const stored = { "lastmove:draft:my-game": own, "lastmove:draft:nim": edited, "lastmove:game": "nim" };
  await page.evaluate((items) => Object.assign(localStorage, items), stored);
  await page.reload();
  await cell(page, "5: loss").waitFor();
  assert.equal(await rules(page), edited);
  await visit(page, "my-game", "Table");
  assert.equal(await rules(page), own);
});

onPage("a file that is opened replaces no game, and a revert can be undone at once", async (page) => {
  await write(page, takeUpTo(6));
  for (const most of [2, 3]) {
    await open(page, "mine.py", Buffer.from(takeUpTo(most)));
    await cell(page, `${most + 1}: loss`).waitFor();
  }
  await open(page, "old.py", Buffer.from([35, 232, 10]));
  await page.getByText("save the file as UTF-8").waitFor();
  await page.reload();
  for (const [game, most] of Object.entries({ "own:mine": 2, "own:mine 2": 3, "my-game": 6 })) {
    await visit(page, game, "Table");
    assert.equal(await rules(page), takeUpTo(most));
  }
  await button(page, "Revert").click();
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await rules(page), takeUpTo(6));
});

onPage("a game in progress outlasts a failed request, a reload and a comment", async (page) => {
  await write(page, takeUpTo(2));
  await visit(page, "my-game", "Play");
  await playFrom(page, "70");
  await page.route("**/api/reply", (route) => route.abort(), { times: 1 });
  await page.locator(".moves button", { hasText: "subtract 2" }).click();
  await button(page, "Try again").click();
  await page.getByText("The engine played").first().waitFor();
  await page.reload();
  await page.getByText("The engine played").first().waitFor();
  await Promise.all([page.waitForResponse("**/api/outline"), write(page, `# a comment\n${takeUpTo(2)}`)]);
  await page.locator("#views:not(.stale) #play-result:not([aria-busy])").waitFor();
  assert.deepEqual(await history(page), ["subtract 2", "subtract 2"]);

  // An undo while a move is on its way takes back that move alone.
  await page.route("**/api/explain", () => {}, { times: 1 });
  await page.locator(".moves button").first().click();
  await button(page, "Undo").click();
  assert.deepEqual(await history(page), ["subtract 2", "subtract 2"]);

  await write(page, takeUpTo(1));
  await page.getByText("Move 1 is no longer legal").waitFor();
});

onPage("edits survive a reload and can be downloaded", async (page) => {
  await write(page, takeUpTo(6));
  await visit(page, "divisor", "Table");
  await page.reload();
  await cell(page, "1: loss").waitFor();
  await visit(page, "my-game", "Table");
  await cell(page, "49: loss").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  assert.equal(download.suggestedFilename(), "my-game.py");
  assert.equal(await readFile(await download.path(), "utf8"), takeUpTo(6));
});

onPage(
  "a second tab follows the edits of the first, and loses none of its own",
  async (page) => {
    const second = await page.context().newPage();
    await second.goto(page.url());
    await write(page, takeUpTo(6));
    await cell(second, "49: loss").waitFor();
    await cell(second, "2: win").waitFor();
    await open(second, "other.py", Buffer.from(takeUpTo(2)));
    await cell(second, "3: loss").waitFor();
    await write(page, takeUpTo(4));
    await visit(page, "own:other", "Table");
    await visit(second, "my-game", "Table");
    assert.deepEqual([await rules(page), await rules(second)], [takeUpTo(2), takeUpTo(4)]);
  },
  ["Chromium", "Firefox"],
);

onPage(
  "a game that is renamed keeps its sample, setting and moves, and one that is deleted leaves none",
  async (page) => {
    await open(page, "mine.py", Buffer.from(takeUpTo(2)));
    await cell(page, "3: loss").waitFor();
    await page.getByLabel("Misère").check();
    await visit(page, "own:mine", "Contest");
    await page.getByLabel("Sample input").fill("1 5");
    await page.getByRole("tab", { name: "Play" }).click();
    await playFrom(page, "70");
    await move(page, "subtract 2 → 68");
    page.on("dialog", (dialog) => dialog.accept("a: b"));
    await button(page, "Rename").click();
    await page.reload();
    await page.locator(".history li").nth(1).waitFor();
    assert.equal(await page.getByLabel("Game", { exact: true }).inputValue(), "own:a: b");
    assert.equal(await page.getByLabel("Sample input").inputValue(), "1 5");
    assert(await page.getByLabel("Misère").isChecked());
    await button(page, "Delete").click();
    const keys = await page.evaluate(() => [localStorage, sessionStorage].flatMap(Object.keys));
    assert.deepEqual(
      keys.filter((key) => key.includes("own:")),
      [],
    );
  },
);
