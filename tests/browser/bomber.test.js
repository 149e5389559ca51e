import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, heard, inPlay, say, shown, stats, until, useArcade } from "./arcade.js";

const arcade = useArcade();

/** Ann on a desktop and Bob on a phone. Ann has the left of the board and, in a first game, the first move. */
async function duel(room) {
  const query = { game: "bomber", room, "turn-seconds": 120 };
  const ann = await arcade.open({ ...query, name: "Ann" });
  await until(ann, () => probe.stats()?.players === 1);
  const bob = await arcade.open({ ...query, name: "Bob" }, { page: await arcade.page(PHONE) });
  await Promise.all([ann, bob].map(inPlay));
  return [ann, bob];
}

/** The middle of a cell on the page, as `layout.rs` places the board. */
async function cell(page, x, y) {
  const { x: left, y: top, width, height } = await page.locator("canvas").boundingBox();
  const [above, side] = width > height ? [40, height - 84] : [152, Math.min(width - 26, height - 318)];
  return [left + (width - side) / 2 + ((x + 0.5) * side) / 9, top + above + ((y + 0.5) * side) / 9];
}

/** Makes a move, and waits until every page has had it from the relay. */
async function move(pages, act) {
  const before = await Promise.all(pages.map(stats));
  await act();
  for (const [index, page] of pages.entries()) await until(page, (tick) => probe.stats().tick > tick, before[index].tick);
}

test("two pages play a whole match and a rematch begins, with a third watching and chatting", async () => {
  const [ann, bob] = await duel("match");
  const watcher = await arcade.open({ game: "bomber", room: "match", spectate: "" });
  await heard(watcher, "ready");
  await until(watcher, () => probe.stats().players === 2);
  const all = [ann, bob, watcher];
  const paces = [3, 4, 3].map((y) => async () => bob.touchscreen.tap(...(await cell(bob, 8, y))));

  // Ann sets a bomb above herself, and paces in its line of fire.
  await move(all, async () => ann.mouse.click(...(await cell(ann, 0, 3)), { button: "right" }));
  await say(watcher, "mind that bomb");
  for (const [index, key] of ["ArrowDown", "ArrowUp", "ArrowDown"].entries()) {
    await move(all, paces[index]);
    assert.deepEqual((await stats(bob)).position, { x: 8, y: [3, 4, 3][index], z: 0 });
    await move(all, () => ann.keyboard.press(key));
  }

  assert.equal((await heard(ann, "gameover")).headline, "You lose");
  assert.equal((await heard(bob, "gameover")).headline, "You win!");
  for (const page of all) {
    await shown(page, "mind that bomb");
    assert.deepEqual(await page.evaluate(() => [probe.row("Bob").score, probe.stats().desyncs]), [1, 0]);
  }
  for (const page of [ann, bob]) await page.evaluate(() => probe.session().again());
  await until(ann, () => probe.stats().position?.y === 4);
});

test("a long press, or Shift and an arrow, sets a bomb in place of a step", async () => {
  const [ann, bob] = await duel("presses");
  await move([ann, bob], () => ann.keyboard.press("Shift+ArrowUp", { delay: 150 }));
  const [x, y] = await cell(bob, 8, 3);
  const touch = await bob.context().newCDPSession(bob);
  await move([ann, bob], () => touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] }));
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.deepEqual([(await stats(ann)).position.y, (await stats(bob)).position.y], [4, 4]);
});

test("someone who waits alone can take a bot, online or offline, and it answers", async () => {
  for (const where of [{ room: "alone" }, { offline: "" }]) {
    const page = await arcade.open({ game: "bomber", name: "Ann", ...where });
    await until(page, () => probe.stats()?.players === 1 && probe.heard("ready").length);
    await page.keyboard.press("Space");
    await inPlay(page);
    const { tick } = await stats(page);
    await page.keyboard.press("ArrowUp");
    await until(page, (goal) => probe.stats().tick === goal && probe.stats().position.y === 3, tick + 2);
  }
});
