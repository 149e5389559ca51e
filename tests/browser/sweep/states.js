// Takes one game through every state of its screen, with real presses, and inspects each at a list of sizes.

import { connection, heard, inPlay, seated, until } from "../arcade.js";
import { inspect } from "./inspect.js";

/** The longest name that the relay keeps, in the widest letters. */
export const NAME = { en: "Wilhelmina Wombw", ja: "寿限無寿限無五劫の擦り切れ海砂利" };
export const LINE = "That was a very close one, and I would like to have another go at it straight away";
const PANELS = ["people", "net", "rankings", "world", "levels", "invite"];

/** What loses each game soonest, as keys to hold. A voxel player jumps off a tower. */
const LOSING_KEYS = { sumo: ["ArrowUp"], snake: [], race: ["ArrowUp"], bomber: [], voxel: [] };

/** Plays an offline game to its end, on a hurried clock. */
export async function lose(page, game) {
  await inPlay(page);
  for (const key of LOSING_KEYS[game]) await page.keyboard.down(key);
  await until(
    page,
    (game) => {
      for (let frame = 0; frame < 100 && !probe.heard("gameover").length; frame++) {
        if (game === "voxel") probe.jumpOffTowers();
        probe.step(100);
      }
      return probe.heard("gameover").length;
    },
    game,
  );
  for (const key of LOSING_KEYS[game]) await page.keyboard.up(key);
  await page.evaluate(() => probe.resume());
}

/** Waits until the browser has laid the page out, and the view has drawn in what it was left. */
export async function settle(page) {
  await page.evaluate(async () => {
    await probe.frame();
    await Promise.all(
      (probe.game()?.shadowRoot ?? document)
        .getAnimations()
        .map((animation) => animation.finished.catch(() => {})),
    );
    for (let frame = 0; frame < 3; frame++) await probe.frame();
  });
}

/** Opens a page at the first size. Its `inspectAll` inspects the screen at every size, and adds to `found`. */
export async function startInspecting(arcade, { game, lang, isTouch, sizes, look }) {
  const [[width, height]] = sizes;
  const page = await arcade.page({ viewport: { width, height }, hasTouch: isTouch, isMobile: isTouch });
  const press = (locator) => (isTouch ? locator.tap() : locator.click());
  const found = { faults: [], screens: 0 };
  let order = sizes;

  /** It ends at the last size and starts from there next time, which saves a resize. */
  async function inspectAll(state, isShown = () => true) {
    for (const [width, height] of order) {
      await page.setViewportSize({ width, height });
      await settle(page);
      if (!(await isShown())) continue;
      const label = `${game} ${lang} ${isTouch ? "touch" : "mouse"} ${width}x${height} ${state}`;
      const { faults } = await page.evaluate(inspect, { isTouch });
      found.faults.push(...faults.map((fault) => `${label}: ${fault}`));
      found.screens++;
      await look?.(page, label);
    }
    order = order.toReversed();
  }

  const menu = page.locator(".tool-menu");
  async function useTool(name) {
    if (await menu.isVisible()) await press(menu);
    await press(page.locator(`.tool-${name}`));
  }

  return { page, menu, press, useTool, inspectAll, found };
}

/**
 * @param arcade as `useArcade` or `startArcade` gives it
 * @param {{ game: string, lang: string, isTouch: boolean, sizes: number[][], open?: Function, look?: Function }} sweep
 *   `open(page, query)` loads the game, by default in the arcade. `look(page, label)` is called at each inspection.
 * @returns {Promise<{ faults: string[], screens: number }>}
 */
export async function sweep(
  arcade,
  { game, lang, open = (page, query) => arcade.open(query, { page }), ...screens },
) {
  const { page, menu, press, useTool, inspectAll, found } = await startInspecting(arcade, {
    game,
    lang,
    ...screens,
  });

  const room = `${lang}-${Math.random().toString(36).slice(2)}-a-long-name`.slice(0, 32);
  await open(page, { game, lang, room, "turn-seconds": 120 });
  await heard(page, "ready");
  await inspectAll("prompt");
  await page.locator(".join input").fill(NAME[lang]);
  await press(page.locator(".join button"));
  await connection(page, "online");
  await seated(page);
  if (game === "bomber") {
    await page.locator(".game-choices button").first().waitFor();
    await inspectAll("waiting");
    await press(page.locator(".game-choices button").first());
  }
  await inPlay(page);
  // Bots may end a run at any time.
  await inspectAll("play", async () => {
    if (await page.locator(".over").count()) await page.keyboard.press("Enter");
    await page.locator(".over").waitFor({ state: "detached" });
    await settle(page);
    return true;
  });

  await useTool("chat");
  await page.keyboard.insertText(LINE);
  await page.keyboard.press("Enter");
  await page.getByText(LINE).filter({ visible: true }).first().waitFor();
  await inspectAll("line");
  await useTool("chat");
  await inspectAll("chat");
  await press(page.locator(".say button"));

  for (const [overlay, opener] of [
    ["menu", menu],
    ["scores", page.locator(".score-line")],
  ]) {
    await inspectAll(overlay, async () => {
      if (!(await opener.isVisible())) return false;
      if ((await opener.getAttribute("aria-expanded")) !== "true") await press(opener);
      await settle(page);
      return true;
    });
    await page.keyboard.press("Escape");
  }

  for (const panel of PANELS) {
    if (!(await page.locator(`.tool-${panel}`).count())) continue;
    await useTool(panel);
    await page.locator(panel === "invite" ? ".qr" : `.panel.${panel}`).waitFor();
    await inspectAll(panel);
    await press(page.locator(`.panel.${panel} header button`));
  }

  await open(page, { game, lang, name: NAME[lang], offline: "" });
  await seated(page);
  await page.getByRole("application").focus();
  if (game === "bomber") {
    await inPlay(page);
    await page.keyboard.press("KeyH", { delay: 60 });
    await page.locator(".game-card p").first().waitFor();
    await inspectAll("rules");
    await press(page.locator(".game-choices button").last());
  }
  await lose(page, game);
  await page.locator(".over").waitFor();
  await inspectAll("over");
  await page.context().close();
  return found;
}
