// The table, the law and the contest, as they follow the rules.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { button, cell, rules, takeUpTo, visit, write } from "./actions.js";
import { everywhere, onPage } from "./harness.js";

everywhere("the table follows the rules as they are typed", async (page) => {
  await write(page, takeUpTo(2));
  await cell(page, "3: loss").waitFor();
  // The coloured digit is selected and typed over, which must not break the security policy.
  for (const key of [...Array(6).fill("ArrowLeft"), "Shift+ArrowLeft", "4"]) await page.keyboard.press(key);
  await cell(page, "5: loss").waitFor();
  assert.deepEqual([await rules(page), await cell(page, "3: win").count()], [takeUpTo(4), 1]);
});

onPage("a cell is explained, by mouse or keyboard", async (page) => {
  await visit(page, "divisor", "Table");
  await cell(page, "6: win").click();
  await page.getByText("2 of 3 moves leave the opponent a loss.").waitFor();
  assert.match(await page.locator(".choices li").last().innerText(), /loses.*4.*reply/s);
  assert.deepEqual(await page.locator(".cell.reached").allInnerTexts(), ["3", "4", "5"]);
  await page.keyboard.press("ArrowRight");
  await page.getByRole("heading", { name: "The player to move loses" }).waitFor();
  assert.equal(await page.getByLabel("Position", { exact: true }).inputValue(), "7");
});

onPage("an error is shown at its line until it is mended", async (page) => {
  await write(page, "def moves(n):\n    if n:\n        yield missing\n");
  await button(page, "Line 3").waitFor();
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "missing");
  assert.equal(await page.locator(".cm-editor").evaluate((editor) => getComputedStyle(editor).display), "flex");
  await write(page, takeUpTo(2));
  await cell(page, "3: loss").waitFor();
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
});

onPage("rules that fail leave no answer about the rules before", async (page) => {
  await cell(page, "5: win").click();
  await page.locator(".choices").waitFor();
  await write(page, "def moves(n):\n    if n:\n        yield 0 // (n - 7)\n");
  await page.locator("#table-result", { hasText: "division by zero" }).waitFor();
  await page.getByLabel("Per row").fill("5");
  assert.equal(await page.locator(".cell, .choices").count(), 0);
});

onPage("positions that do not fit a double each have a place of their own", async (page) => {
  const places = () => page.locator(".cell").evaluateAll((cells) => cells.map((cell) => cell.style.gridArea));
  await write(page, "def valid(n):\n    return n >= 10**17 + 3\ndef moves(n):\n    return []\n");
  await cell(page, "100000000000000003: loss").waitFor();
  await page.getByLabel("Per row").fill("5");
  assert.deepEqual((await places()).slice(0, 3), ["1 / 4", "1 / 5", "2 / 1"]);
  await write(page, "def valid(a, b):\n    return a >= 10**17 and b >= 0\ndef moves(a, b):\n    return []\n");
  await page.locator(".tick", { hasText: "100000000000000001" }).waitFor();
  assert.equal(new Set(await places()).size, 21 * 21);
});

everywhere("the divisor law is found and proved, and a false claim is refuted", async (page) => {
  await write(
    page,
    "def valid(n):\n    return n > 0\n\ndef moves(n):\n    return [n - d for d in range(1, n) if n % d == 0]",
  );
  await page.getByRole("tab", { name: "Law" }).click();
  await page.locator("#law-result .proved .formula", { hasText: /^n % 2 == 0$/ }).waitFor();
  await page.locator("#claim-text").fill("n % 4 == 2");
  await button(page, "Prove it").click();
  assert.match(await page.locator("#claim-result .refuted header").innerText(), /False.*fails at 4/s);
  const formula = page.locator("#claim-result .formula");
  assert.equal(await formula.evaluate((claim) => getComputedStyle(claim).textDecorationLine), "line-through");
  assert.equal(await page.locator("#claim-own").isVisible(), false);
});

onPage("a claim that fails only far away is not called proved", async (page) => {
  await visit(page, "divisor", "Law");
  await page.locator("#claim-text").fill("n % 2 == 0 and str(n)[::-1] != '8765432123456789'");
  await button(page, "Prove it").click();
  await page.locator("#claim-result .checked", { hasText: "Only checked, not proved" }).waitFor();
  await button(page, "Try the file’s wins").click();
  await page.locator("#claim-result .proved", { hasText: "wins(n)" }).waitFor();
});

const CARDS = `from lastmove import gain
def start(a: tuple[int, ...]):
    global cards
    cards = a
    return 0, len(a)
def moves(i, j):
    if i < j:
        yield gain(cards[i], (i + 1, j))
        yield gain(cards[j - 1], (i, j - 1))
`;

onPage("a game for points shows scores, and keeps the totals in play", async (page) => {
  await write(page, CARDS);
  await cell(page, "(1,): win, score 1").waitFor();
  assert.equal(await page.locator("#table-grundy").isVisible(), false);
  await page.getByLabel("Position", { exact: true }).fill("3 9 1 2");
  await button(page, "Explain").click();
  await page.getByRole("heading", { name: "The player to move scores 7" }).waitFor();
  assert.deepEqual(await page.locator(".choices .tag").allInnerTexts(), ["7", "-5"]);
  await button(page, "Play from here").click();
  await page.locator(".moves button", { hasText: "for 3 points" }).click();
  await page.getByLabel("Points").filter({ hasText: "You 3 Engine 9" }).waitFor();
  await page.locator(".moves button", { hasText: "for 2 points" }).click();
  await page.getByRole("heading", { name: "The engine wins" }).waitFor();
  assert.match(await page.locator(".news").innerText(), /Move 1, .* cost you 12 points\..*finished 7 points ahead/);
  assert.equal(await page.getByLabel("Points").textContent(), "You 5 Engine 10");
});

onPage("a file's answer fills the table", async (page) => {
  const answer = "def start(n): pass\ndef answer(n): return solve(n).remoteness";
  await write(page, `from lastmove import solve\n${takeUpTo(2)}${answer}`);
  await cell(page, "6: answer 4").click();
  await page.locator(".printed", { hasText: "4" }).waitFor();
});

onPage("nothing stale or partial looks whole", async (page) => {
  await cell(page, "5: win").click();
  await page.locator(".choices button").first().click();
  await page.locator(".cell[aria-current]", { hasNotText: "5" }).waitFor();
  await page.getByLabel("Size").fill("-1");
  await page.getByText("The size must be a whole number").waitFor();
  await page.getByLabel("Size").fill("");

  await write(page, "def moves(n):\n    k = 1\n    while k < n:\n        pass\n    return []\n");
  await page.getByText("an endless loop").waitFor();

  await write(page, "def moves(n:");
  await button(page, "Hide rules").click();
  await page.locator("#broken", { hasText: "syntax error" }).waitFor();
  assert.equal(await page.locator(".cell:visible").count(), 0);
});

onPage("who wins is told where the Grundy value is out of reach, and misère play is a switch", async (page) => {
  await visit(page, "wythoff", "Table");
  await page.locator("#table-grundy").check();
  await page.getByLabel("Position", { exact: true }).fill("1000000 1618034");
  await button(page, "Explain").click();
  await page.getByText("The Grundy value is out of reach").waitFor();
  await page.getByRole("heading", { name: "The player to move" }).waitFor();
  await page.locator("#table-grundy").uncheck();
  await page.getByLabel("Misère").check();
  await cell(page, "(0, 0): win").waitFor();
});

onPage("a sample is matched, and the solution exported", async (page) => {
  await write(page, takeUpTo(2));
  await visit(page, "my-game", "Contest");
  await page.getByLabel("Sample input").fill("2\n3\n1000000000000\n");
  await page.getByLabel("Sample output").fill("Bob\nAlice\n");
  await button(page, "Check").click();
  await page.locator("#sample-result .refuted", { hasText: /case 1 of 2.*PLAYERS = \('Alice', 'Bob'\)/s }).waitFor();
  await write(page, `PLAYERS = ("Alice", "Bob")\n${takeUpTo(2)}`);
  await page.locator("#sample-result .proved", { hasText: "2 cases" }).waitFor();
  await page.reload();
  await page.locator("#sample-result .proved").waitFor();
  await page.getByLabel("Language").selectOption("python");
  await button(page, "Export").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download solution.py").click()]);
  assert.match(await readFile(await download.path(), "utf8"), /n % 3 != 0.*Alice/s);
});

onPage("an endless loop is cancelled by the next edit, or else stopped", async (page) => {
  const endless = "def moves(n):\n    while True:\n        pass\n    yield n\n";
  const [request] = await Promise.all([page.waitForRequest("**/api/table"), write(page, endless)]);
  await write(page, takeUpTo(2));
  await cell(page, "3: loss").waitFor();
  assert.equal(request.failure()?.errorText, "net::ERR_ABORTED");
  await write(page, endless);
  await page.getByText("The time limit was reached").waitFor();
  await write(page, takeUpTo(4));
  await cell(page, "5: loss").waitFor();
});

onPage("text from a game file stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await write(page, `"""${markup}"""\ndef moves(word: str):\n    if not word:\n        yield "${markup}"\n`);
  await page.getByRole("heading", { name: markup }).waitFor();
  await page.getByLabel("Position", { exact: true }).fill("''");
  await button(page, "Explain").click();
  await page.locator(".choices", { hasText: markup }).waitFor();
  await button(page, "Play from here").click();
  await page.locator(".moves button").click();
  await page.locator(".board", { hasText: markup }).waitFor();
  assert.equal(await page.locator("main img[src=x]").count(), 0);
});

onPage("an explanation below the table comes into sight", async (page) => {
  await page.setViewportSize({ width: 1000, height: 600 });
  await visit(page, "wythoff", "Table");
  await cell(page, "(7, 18): win").click();
  await page.locator(".choices").waitFor();
  for (const shown of [page.getByRole("heading", { name: "The player to move" }), cell(page, "(7, 18): win")]) {
    const box = await shown.boundingBox();
    assert(box && box.y > 0 && box.y + box.height < 600, JSON.stringify(box));
  }
});

onPage("every view fits a narrow window, and the dark theme is kept", async (page) => {
  await page.setViewportSize({ width: 360, height: 700 });
  for (const [tab, shown] of Object.entries({ Table: ".map", Law: ".verdict", Play: ".board" })) {
    await visit(page, "wythoff", tab);
    await page.locator(shown).waitFor();
    assert.equal(await page.locator("#views").evaluate((views) => views.scrollWidth), 360, tab);
  }
  await button(page, "Dark").click();
  await page.reload();
  await button(page, "Light").waitFor();
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(18, 22, 29)");
});
