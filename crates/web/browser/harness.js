// Starts `lastmove serve` and headless browsers, and runs tests on the page. LASTMOVE, CHROMIUM and FIREFOX name the
// programs, if the debug build and those on PATH will not do.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import { cell } from "./actions.js";

/** @import { Browser, Page } from "playwright-core" */

/** @type {(setting: string, names: string[]) => string} */
function findProgram(setting, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = process.env[setting] ?? names.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  if (!path) throw new Error(`no ${names[0]} on PATH: install it, or set ${setting} to its path`);
  return path;
}

const LAUNCHERS = {
  chromium: () => {
    const executablePath = findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
    return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  },
  // This channel drives an ordinary Firefox, where the default needs Playwright's own build. From version 1.65 on,
  // Playwright sends a command that Firefox ESR 153 lacks.
  firefox: () => {
    return firefox.launch({
      channel: "moz-firefox",
      executablePath: findProgram("FIREFOX", ["firefox", "firefox-esr"]),
    });
  },
};

/** No test is about speed, so each step may wait out a busy machine. */
const PATIENCE_MS = 120_000;

const DESKTOP = { viewport: { width: 1366, height: 768 } };
const DEVICES = /** @type {const} */ ({
  Chromium: { browser: "chromium", options: DESKTOP },
  Firefox: { browser: "firefox", options: DESKTOP },
  touch: { browser: "chromium", options: { viewport: { width: 420, height: 800 }, hasTouch: true, isMobile: true } },
});

const binary = process.env.LASTMOVE ?? fileURLToPath(new URL("../../../target/debug/lastmove", import.meta.url));
const server = spawn(binary, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => server.kill());
const [line] = await once(createInterface(server.stdout), "line");
const address = String(line.match(/http:\S+/));

/** @type {{ [name: string]: Promise<Browser> }} Each is launched when a test first needs it. */
const browsers = {};
after(async () => {
  server.kill();
  for (const browser of Object.values(browsers)) await (await browser).close();
});

/** Runs in the page: it throws where the security policy is broken, and leaves out the pauses that are for people. */
function prepare() {
  document.addEventListener("securitypolicyviolation", ({ violatedDirective }) => {
    throw new Error(`the page has broken ${violatedDirective}`);
  });
  const wait = window.setTimeout;
  Object.assign(window, { setTimeout: (/** @type {() => void} */ action, ms = 0) => wait(action, Math.min(ms, 50)) });
}

/**
 * Runs a test on a fresh page, which must throw nothing, break no policy and call no other address.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} body
 * @param {(keyof typeof DEVICES)[]} devices
 */
export function onPage(name, body, devices = ["Chromium"]) {
  for (const device of devices) {
    test(`${name} (${device})`, async (t) => {
      const { browser, options } = DEVICES[device];
      const context = await (await (browsers[browser] ??= LAUNCHERS[browser]())).newContext(options);
      t.after(() => context.close());
      context.setDefaultTimeout(PATIENCE_MS);
      /** @type {string[]} */
      const complaints = [];
      context.on("weberror", (thrown) => complaints.push(thrown.error().message));
      context.on("request", (request) => request.url().startsWith(address) || complaints.push(request.url()));
      await context.addInitScript(prepare);
      const page = await context.newPage();
      await page.goto(address);
      await cell(page, "2: loss").waitFor();
      await body(page);
      assert.deepEqual(complaints, []);
    });
  }
}

/** @type {(name: string, body: (page: Page) => Promise<void>) => void} Also in Firefox, and on a phone's screen. */
export const everywhere = (name, body) => onPage(name, body, ["Chromium", "Firefox", "touch"]);
