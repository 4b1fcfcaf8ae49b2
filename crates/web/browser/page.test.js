import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { start } from "./harness.js";

/** @import { Page } from "playwright-core" */

const { browser, address, stop } = await start();
after(stop);

/**
 * Runs a test on a fresh page, which must throw nothing, break no policy and call no other address.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} body
 */
function onPage(name, body) {
  test(name, async (t) => {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    t.after(() => page.close());
    /** @type {string[]} */
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    // Chromium itself tries to carry a replaced selection's colour over as an inline style. Blocking that does no harm.
    const broken = /^(?!Applying inline style).*(Content Security|Trusted)/;
    page.on("console", (line) => broken.test(line.text()) && complaints.push(line.text()));
    page.on("request", (request) => request.url().startsWith(address) || complaints.push(request.url()));
    await page.goto(address);
    await cell(page, "2: loss").waitFor();
    await body(page);
    assert.deepEqual(complaints, []);
  });
}

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** @type {(page: Page, label: string) => import("playwright-core").Locator} */
const cell = (page, label) => page.getByLabel(label, { exact: true });

/** @type {(page: Page, source: string) => Promise<void>} */
async function write(page, source) {
  await page.getByLabel("Rules, in Python").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
}

/** @type {(page: Page, game: string, tab: string) => Promise<void>} */
async function visit(page, game, tab) {
  await page.getByLabel("Game", { exact: true }).selectOption(game);
  await page.locator("#views:not(.stale)").waitFor();
  await page.getByRole("tab", { name: tab }).click();
}

/** @type {(page: Page, position: string) => Promise<void>} */
async function playFrom(page, position) {
  await page.getByText("Your move").first().waitFor();
  await page.getByLabel("Opening position").fill(position);
  await button(page, "Start").click();
  await page.locator("#play-result:not([aria-busy])").waitFor();
}

const takeUpTo = (/** @type {number} */ most) => `def moves(n):\n    return range(max(0, n - ${most}), n)\n`;

onPage("the table follows the rules as they are typed", async (page) => {
  await write(page, takeUpTo(2));
  await cell(page, "3: loss").waitFor();
  await page.keyboard.press("ArrowLeft");
  for (const key of [...Array(5).fill("ArrowLeft"), "Backspace", "4"]) await page.keyboard.press(key);
  await cell(page, "5: loss").waitFor();
  assert.equal(await cell(page, "3: win").count(), 1);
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

onPage("the divisor law is found and proved, and a false claim is refuted", async (page) => {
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

onPage("a game of leaves is lost by clicking", async (page) => {
  await visit(page, "leaves", "Play");
  await playFrom(page, "1-2 1-3 3-4 root=1");
  await page.locator(".board .node[role=button]", { hasText: "2" }).click();
  await page.getByRole("heading", { name: "The engine wins" }).waitFor();
  assert.match(await page.locator(".news").innerText(), /lost at move 1, “remove 2”\. “remove 4” would have won/);
  await button(page, "Undo").click();
  await button(page, "Hint").click();
  assert.equal(await page.locator(".node[data-hint]").textContent(), "4");
});

onPage("a game of Nim is won by taking stones", async (page) => {
  await visit(page, "nim", "Play");
  await playFrom(page, "1 3");
  await page.locator(".heap").nth(1).locator(".stone").nth(1).click();
  await page.getByText("The engine played").first().waitFor();
  await page.locator(".stone[role=button]").press("Enter");
  await page.getByRole("heading", { name: "You win" }).waitFor();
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

/** @type {(page: Page) => Promise<string>} */
const rules = (page) =>
  page.locator(".cm-line").evaluateAll((lines) => lines.map((line) => line.textContent).join("\n"));

/** @type {(page: Page, name: string, buffer: Buffer) => Promise<void>} */
const open = (page, name, buffer) => page.locator("#file").setInputFiles({ name, mimeType: "text/plain", buffer });

/** @type {(page: Page) => Promise<string[]>} */
const history = (page) => page.locator(".history li span:last-child").allInnerTexts();

onPage("rules that the released page has stored still open, whole", async (page) => {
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

onPage("a click plays the least move over a cell, or waits for a second cell", async (page) => {
  await visit(page, "chomp", "Play");
  await playFrom(page, "5 4 1");
  await button(page, "b1").hover();
  assert.equal(await page.locator(".square.lit").count(), 7);
  await button(page, "a3").click();
  await page.getByText("The engine played").first().waitFor();
  assert.deepEqual([(await history(page))[0], await button(page, "a1").count()], ["remove a3", 0]);

  await visit(page, "domineering", "Play");
  await playFrom(page, "3 3");
  await page.getByText("You play first (Vertical).").waitFor();
  await button(page, "b2").click();
  await button(page, "b3").click();
  await page.getByText("The engine played").first().waitFor();
  assert.equal((await history(page))[0], "# at b2, b3");
});

onPage("every built-in can be played, for up to twelve moves, on the board that the server gives", async (page) => {
  /** @type {Promise<import("../page/messages.js").Solution> | undefined} */
  let latest;
  page.on("response", (response) => response.url().endsWith("/explain") && (latest = response.json().catch(() => {})));
  const settled = "#views:not(.stale) #play-result:not([aria-busy]) > h3";
  for (const game of await page.locator("#game optgroup option").allInnerTexts()) {
    await visit(page, game, "Play");
    // Play on a graph may go round for ever.
    for (let made = 0; made < 12; made++) {
      const heading = page.locator(settled, { hasNotText: "The engine moves" });
      if ((await heading.innerText()) !== "Your move") break;
      const grids = (await latest)?.standing?.parts.flatMap((part) => part.grid ?? []) ?? [];
      const drawn = await page.locator(".board .square").allTextContents();
      assert.equal(drawn.join("").replaceAll(" ", ""), grids.join("").replaceAll(" ", ""), game);
      const answered = page.waitForResponse("**/api/explain");
      await page.locator(".moves button, .board [role=button]").first().click();
      if (await page.locator(".square.marked").count()) await page.locator(".square.open:not(.marked)").first().click();
      await answered;
      await page
        .locator(".history li")
        .nth(2 * made)
        .waitFor();
    }
  }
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
