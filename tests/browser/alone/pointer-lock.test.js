// Headless Chromium sends a page with a locked pointer an endless stream of moves, which on a busy machine leaves it no
// time for frames. So these tests run alone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until, useArcade } from "../arcade.js";

const arcade = useArcade();
const play = async () =>
  arcade.play({ game: "voxel" }, { page: await arcade.page({ viewport: { width: 620, height: 320 } }) });

test("a click locks the pointer, and then the mouse digs", async () => {
  const page = await play();
  await page.mouse.click(300, 150);
  await until(page, () => probe.game().shadowRoot.pointerLockElement);
  await page.evaluate(() => probe.session().look(0, 2));
  await page.mouse.down();
  await page.mouse.up();
  await until(page, () => probe.me().tally > 0);
});

test("a spike from the locked mouse does not turn the view, and an ordinary move does", async () => {
  const page = await play();
  await page.mouse.click(300, 150);
  await until(page, () => probe.game().shadowRoot.pointerLockElement);
  const turns = await page.evaluate(() => {
    const turns = [];
    probe.session().look = (right) => turns.push(right);
    for (const movementX of [5, 400, 5])
      probe.find("canvas").dispatchEvent(new PointerEvent("pointermove", { movementX }));
    return turns;
  });
  assert.ok(turns.length === 2 && turns.every((turn) => turn > 0 && turn < 0.02), `${turns}`);
});
