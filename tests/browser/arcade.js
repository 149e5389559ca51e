// What tests do in the arcade: open it, wait for things, push the ball about.

import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { launchBrowser, startRelay } from "./harness.js";

/** Only ends a test that would otherwise hang. */
const PATIENCE_MS = 60_000;
const PROBE = fileURLToPath(new URL("probe.js", import.meta.url));

export const GAMES = ["sumo", "snake", "race", "bomber", "voxel"];
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Gives a test file a browser and a relay. Pages close after each test, which fails if one of them threw. */
export function useArcade(launchOptions) {
  let browser;
  let rooms = 0;
  const contexts = [];
  const thrown = [];

  const arcade = {
    relay: null,

    /** A blank page in a profile of its own. It is small, because drawing is done in software. */
    async page(options = {}) {
      const context = await browser.newContext({
        viewport: { width: 720, height: 500 },
        locale: "en-GB",
        ...options,
      });
      contexts.push(context);
      context.setDefaultTimeout(PATIENCE_MS);
      context.on("weberror", (error) => thrown.push(error.error()));
      await context.addInitScript({ path: PROBE });
      return context.newPage();
    },

    async open(query, { page, site = arcade.relay.url } = {}) {
      page ??= await arcade.page();
      await page.goto(`${site}?${new URLSearchParams(query)}`);
      return page;
    },

    /** Joins, by default alone in a new room, and waits until the ball is in play. */
    async play(query = {}, options = {}) {
      const page = await arcade.open({ name: "Ann", room: `room${++rooms}`, seats: 1, ...query }, options);
      await inPlay(page);
      return page;
    },

    /**
     * Opens a game whose clock is stepped from the start, and runs it to its first picture. Nothing that the page has
     * learnt from the length of its frames then depends on how busy the machine was while it loaded.
     */
    async openStepped(query, { page } = {}) {
      page ??= await arcade.page();
      await page.context().addInitScript(() => probe.step(0));
      await arcade.open(query, { page });
      await stepUntil(page, () => probe.heard("ready").length);
      return page;
    },

    /** Forgets what pages have thrown so far. */
    forgive: () => void thrown.splice(0),

    /** Ann and Bob, with no bots. */
    async pair(options = {}) {
      const query = { room: `room${++rooms}`, seats: 2 };
      const [first, second] = [await arcade.page(), await arcade.page()];
      const pages = await Promise.all([
        arcade.open({ ...query, name: "Ann" }, { page: first, ...options }),
        arcade.open({ ...query, name: "Bob" }, { page: second }),
      ]);
      for (const page of pages) await until(page, () => probe.stats()?.players === 2);
      for (const page of pages) await settle(page);
      return pages;
    },
  };

  before(async () => {
    arcade.relay = await startRelay();
    browser = await launchBrowser(launchOptions);
  });
  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    assert.deepEqual(thrown.splice(0), []);
  });
  after(() => Promise.all([browser?.close(), arcade.relay?.stop()]));
  return arcade;
}

/** Polls `check` until it is truthy, and returns that. */
export async function eventually(check, what = check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(40)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** The same, in a page. Playwright's own waitForFunction needs eval, which a strict CSP forbids. */
export const until = (page, check, argument) => eventually(() => page.evaluate(check, argument), check);

/** The same again, for a page whose clock is stepped. It runs one frame, which is on time, before each check. */
export const stepUntil = (page, check, argument) =>
  eventually(async () => {
    await page.evaluate(() => probe.step(20));
    return page.evaluate(check, argument);
  }, check);

export const stats = (page) => page.evaluate(() => probe.stats());
export const heard = (page, type) => until(page, (type) => probe.heard(type)[0], type);
export const inPlay = (page) => until(page, () => probe.stats()?.position && probe.heard("ready").length);
/** In any game: bomber has no body in play until it has an opponent. */
export const seated = (page) => until(page, () => probe.me() && probe.heard("ready").length);
export const connection = (page, state) => until(page, (state) => probe.stats()?.connection === state, state);

/** Waits until a person could read the text. To Playwright, what has faded to nothing is still visible. */
export function shown(page, text) {
  const isOpaque = (elements) =>
    elements.some((element) => element.checkVisibility({ opacityProperty: true }));
  return eventually(
    () =>
      page
        .getByText(text)
        .filter({ visible: true })
        .evaluateAll(isOpaque)
        .catch(() => false),
    text,
  );
}

export async function ticks(page, count) {
  const { tick } = await stats(page);
  await until(page, (goal) => probe.stats().tick >= goal, tick + count);
}

/** Where the ball (or the named player's) stops. Fails if it falls first, as it does when a key sticks. */
export async function rest(page, name) {
  let last;
  return eventually(async () => {
    await ticks(page, 12);
    const now = await page.evaluate(
      (name) => (name ? probe.row(name)?.position : probe.stats().position),
      name,
    );
    assert.ok(now, "the ball fell off");
    const still = last && now.x === last.x && now.y === last.y;
    last = now;
    return still && now;
  }, "the ball to stop");
}

/** Brings the ball to rest in play, starting again if the bot that held the other seat has knocked it off. */
function settle(page) {
  return eventually(async () => {
    await until(page, () => probe.stats().position ?? probe.session().again());
    return rest(page).catch(() => null);
  }, "a ball at rest");
}

/** The horizontal way to the centre, which leaves the most room to roll. */
export async function inward(page) {
  const from = (await stats(page)).position;
  return from.x > 0
    ? { from, sign: -1, arrow: "ArrowLeft", letter: "KeyA" }
    : { from, sign: 1, arrow: "ArrowRight", letter: "KeyD" };
}

/** Holds a real key and runs `action` in the page once the ball rolls. The page keeps the time, so a slow machine rolls it no further. */
export async function whileRolling(page, action) {
  const way = await inward(page);
  await page.evaluate(`void (window.rolled = probe.moved().then(() => (${action})(${JSON.stringify(way)})))`);
  await page.keyboard.down(way.arrow);
  await page.evaluate(() => window.rolled);
  return way;
}

/** Rolls the ball a little way, and returns where it stops. */
export async function nudge(page) {
  const { arrow } = await whileRolling(page, ({ arrow }) => probe.key("keyup", { code: arrow }));
  await page.keyboard.up(arrow);
  return rest(page);
}

/** Presses a tool's button, through the menu where the screen is small. */
export async function useTool(page, name) {
  const menu = page.getByRole("button", { name: "Menu" });
  if (await menu.isVisible()) await menu.click();
  await page.locator(".tools").getByRole("button", { name }).click();
}

/** Picks from a list as a person does: a click opens it, and keys choose. `selectOption` would work on a list that cannot open. */
export async function pick(list, option) {
  await list.click();
  await eventually(() => list.evaluate((select) => select.matches(":open")), "the list to open");
  const index = await list.evaluate(
    (select, option) => [...select.options].findIndex(({ text }) => text === option),
    option,
  );
  for (const key of ["Home", ...Array(index).fill("ArrowDown"), "Enter"])
    await list.page().keyboard.press(key);
  await eventually(() => list.evaluate((select, index) => select.selectedIndex === index, index), option);
}

/**
 * Runs frames of this length for a time, and returns how many drew, and the pixel ratio of each canvas then. Frames run
 * uncounted for `afterSeconds` first, in the same task, so that no late message or panel can come between the two.
 */
export function runFrames(page, frameMs, seconds, { afterSeconds = 0 } = {}) {
  return page.evaluate(
    ([frameMs, seconds, afterSeconds]) => {
      const run = (seconds) => {
        for (let ms = 0; ms < seconds * 1000; ms += frameMs) probe.step(frameMs);
      };
      run(afterSeconds);
      const before = probe.drawnFrames;
      run(seconds);
      const canvases = [...probe.game().shadowRoot.querySelectorAll(".stage > canvas")];
      return {
        drawn: probe.drawnFrames - before,
        ratios: canvases.map((canvas) => Math.round((10 * canvas.width) / canvas.clientWidth) / 10),
      };
    },
    [frameMs, seconds, afterSeconds],
  );
}

/** Drags one finger through these points. */
export async function swipe(page, ...points) {
  const devtools = await page.context().newCDPSession(page);
  for (const [index, [x, y]] of points.entries()) {
    await devtools.send("Input.dispatchTouchEvent", {
      type: index ? "touchMove" : "touchStart",
      touchPoints: [{ x, y }],
    });
    await page.evaluate(() => probe.frame());
  }
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

export async function say(page, text) {
  await page.keyboard.press("KeyT");
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
}
