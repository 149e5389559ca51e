// The examples, on a relay of their own.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { heard, PHONE, seated, stats, ticks, until, useArcade } from "./arcade.js";
import { startRelay } from "./harness.js";

const arcade = useArcade();
let host;
before(
  async () =>
    (host = await startRelay({
      command: [fileURLToPath(new URL("../../target/debug/warpback-examples", import.meta.url)), "--listen"],
    })),
);
after(() => host.stop());

test("tag plays online", async () => {
  const page = await arcade.play({ game: "tag", seats: 4 }, { site: host.url });
  await page.keyboard.down("ArrowRight");
  await until(page, () => probe.stats().position.x > 300 && probe.row("Bot 3").score > 0);
  const { connection, desyncs } = await stats(page);
  assert.deepEqual({ connection, desyncs }, { connection: "online", desyncs: 0 });
});

test("a field is drawn in the play area, beside the HUD", async () => {
  const page = await arcade.play({ game: "tag", seats: 1 }, { site: host.url });
  await page.keyboard.down("ArrowRight");
  await ticks(page, 240);
  const area = await page.locator(".play").boundingBox();
  const { x } = await until(
    page,
    () => probe.stats().position.x > 400 && probe.written().find(({ text }) => text === "Ann"),
  );
  assert.ok(x > area.x + 0.75 * area.width && x < area.x + area.width, `the field's edge is at ${x}`);
});

test("four is played to its end by tapping, against the bot", async () => {
  const page = await arcade.open(
    { game: "four", name: "Ann", offline: "" },
    { site: host.url, page: await arcade.page(PHONE) },
  );
  await seated(page);
  const ending = heard(page, "gameover");
  let isOver = false;
  ending.finally(() => (isOver = true));
  for (let taps = 0; !isOver; taps++) await page.touchscreen.tap(55 + (taps % 7) * 46, 400);
  assert.equal(typeof (await ending).score, "number");
});
