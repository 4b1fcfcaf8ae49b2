// What a user does on the page, and reads from it.

/** @import { Locator, Page } from "playwright-core" */

/** @type {(page: Page, name: string) => Locator} */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** @type {(page: Page, label: string) => Locator} */
export const cell = (page, label) => page.getByLabel(label, { exact: true });

/** @type {(page: Page, source: string) => Promise<void>} Pastes over the rules. */
export async function write(page, source) {
  const editor = page.getByLabel("Rules, in Python");
  await editor.press("ControlOrMeta+a");
  await editor.evaluate((element, text) => {
    const paste = new Event("paste", { bubbles: true, cancelable: true });
    element.dispatchEvent(Object.assign(paste, { clipboardData: { getData: () => text } }));
  }, source);
}

/** @param {Page} page Waits until the rules have compiled and every question has its answer. */
export const settled = (page) => page.locator("#views:not(.stale, :has([aria-busy]))").waitFor();

/** @type {(page: Page, game: string, tab: string) => Promise<void>} */
export async function visit(page, game, tab) {
  await page.getByLabel("Game", { exact: true }).selectOption(game);
  await page.locator("#views:not(.stale)").waitFor();
  await page.getByRole("tab", { name: tab }).click();
  await settled(page);
}

/** @type {(page: Page, position: string) => Promise<void>} */
export async function playFrom(page, position) {
  await page.getByRole("heading", { name: "Your move" }).waitFor();
  await page.getByLabel("Opening position").fill(position);
  await button(page, "Start").click();
  await settled(page);
}

export const takeUpTo = (/** @type {number} */ most) => `def moves(n):\n    return range(max(0, n - ${most}), n)\n`;

/** @type {(page: Page) => Promise<string>} */
export const rules = (page) =>
  page.locator(".cm-line").evaluateAll((lines) => lines.map((line) => line.textContent).join("\n"));

/** @type {(page: Page, name: string, buffer: Buffer) => Promise<void>} */
export const open = (page, name, buffer) =>
  page.locator("#file").setInputFiles({ name, mimeType: "text/plain", buffer });

/** @type {(page: Page) => Promise<string[]>} */
export const history = (page) => page.locator(".history li span:last-child").allInnerTexts();

/** @param {Locator} target With a finger, where the screen takes one. */
export async function press(target) {
  await ((await target.page().evaluate(() => navigator.maxTouchPoints)) ? target.tap() : target.click());
}

/** @type {(page: Page, ...names: string[]) => Promise<void>} Presses these cells or nodes, and waits for the reply. */
export async function move(page, ...names) {
  const made = await page.locator(".history li").count();
  for (const name of names) await press(button(page, name));
  await page
    .locator(".history li")
    .nth(made + 1)
    .waitFor();
}
