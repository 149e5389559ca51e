// How much a frame may cost, and which frames are painted. The tests step the page's clock, so they time nothing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, runFrames, seated, stepUntil, useArcade } from "./arcade.js";

const arcade = useArcade();
const ALONE = { name: "Ann", offline: "", seats: 1 };
const smallPhone = () =>
  arcade.page({ ...PHONE, viewport: { width: 320, height: 400 }, deviceScaleFactor: 3 });

test("the resolution comes down while frames are late, and goes back up when they are on time", async () => {
  const page = await arcade.openStepped({ ...ALONE, game: "race" }, { page: await smallPhone() });
  assert.deepEqual((await runFrames(page, 80, 5)).ratios, [1, 0.5]);
  assert.deepEqual((await runFrames(page, 20, 18)).ratios, [2, 2]);
});

test("a screen that gives only 30 frames a second keeps its full resolution", async () => {
  const page = await arcade.openStepped({ ...ALONE, game: "sumo" }, { page: await smallPhone() });
  assert.deepEqual((await runFrames(page, 33.3, 20)).ratios, [2]);
});

test("a game behind the name prompt is painted ten times a second, and in every frame once it is played", async () => {
  const page = await arcade.openStepped({ game: "sumo", offline: "" });
  assert.equal((await runFrames(page, 12.5, 2, { afterSeconds: 1 })).drawn, 20);
  await page.getByRole("button", { name: "Play" }).click();
  await stepUntil(page, () => probe.me());
  assert.equal((await runFrames(page, 12.5, 2)).drawn, 160);
});

test("a game behind the name prompt is painted in the first frame after a resize", async () => {
  const page = await arcade.openStepped({ game: "sumo", offline: "" });
  await runFrames(page, 12.5, 2);
  await page.setViewportSize({ width: 500, height: 300 });
  await page.evaluate(() => probe.frame().then(probe.frame));
  // Two frames of a millisecond are too short for the paint that is due anyway.
  assert.equal((await runFrames(page, 1, 0.002)).drawn, 1);
  const shape = await page.evaluate(() => probe.find("canvas").width / probe.find("canvas").height);
  const box = await page.locator(".stage > canvas").boundingBox();
  assert.ok(Math.abs(shape - box.width / box.height) < 0.01, `${shape}, ${JSON.stringify(box)}`);
});

test("bomber's waiting screen is painted seldom, until the player stirs", async () => {
  const page = await arcade.open({ game: "bomber", name: "Ann", room: "still" });
  await seated(page);
  // The clock stops short of the five seconds after which the page would give its silent relay up.
  assert.ok((await runFrames(page, 12.5, 1, { afterSeconds: 2 })).drawn <= 10);
  await page.mouse.move(200, 200);
  assert.equal((await runFrames(page, 12.5, 0.5)).drawn, 40);
});

test("floating words are gone after their 1.2 seconds, however long the frames are", async () => {
  const page = await arcade.openStepped({ ...ALONE, game: "sumo" });
  const frames = await page.evaluate(() => {
    const isShown = () => probe.written().some(({ text }) => text === "Go!");
    for (let frame = 0; frame < 2000 && !isShown(); frame++) {
      probe.session().stick(1, 0);
      probe.step(20);
    }
    probe.session().stick(0, 0);
    // These frames are over the 100 ms at which animation is capped. They are under the 200 ms by which a page's heartbeat
    // may be late, after which its player would count as away, and be dropped in again with a new word.
    let frames = 0;
    for (; frames < 20 && isShown(); frames++) probe.step(180);
    return frames;
  });
  assert.equal(frames, 7);
});
