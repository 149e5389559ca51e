// A game whose author has made it panic.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { connection, eventually, heard, shown, stats, ticks, useArcade } from "./arcade.js";
import { VERSIONS, startRelay } from "./harness.js";

const arcade = useArcade();

async function host(t) {
  const relay = await startRelay({ command: [VERSIONS, "serve", "--listen"] });
  t.after(() => relay.stop());
  return relay;
}

test("a panic in the rules ends that room, tells its pages and the log, and leaves other rooms running", async (t) => {
  const relay = await host(t);
  const options = { site: relay.url };
  const [ann, bystander] = [
    await arcade.play({ room: "doomed", seats: 4 }, options),
    await arcade.play({}, options),
  ];
  const bob = await arcade.play({ room: "doomed", name: "Bob" }, options);
  await ann.keyboard.down("ArrowUp");
  for (const page of [ann, bob]) assert.equal((await heard(page, "error")).reason, "crashed");
  await shown(bob, "the relay's log says where");
  await eventually(() => /the room has ended.*slide.*the dot went up/.test(relay.log()));
  const report = await eventually(() => relay.log().match(/checkpoint and journal are in (\S+);/)?.[1]);
  const run = spawnSync(VERSIONS, ["replay", "verify", report], { encoding: "utf8" });
  assert.match(run.stderr, /the dot went up.*the rules panicked after tick \d+/s);
  await ticks(bystander, 30);
  assert.deepEqual(
    [(await stats(bystander)).connection, await bystander.evaluate(() => probe.heard("error"))],
    ["online", []],
  );

  await bob.getByRole("button", { name: "Try online" }).click();
  await connection(bob, "online");
});

test("so does a panic while a room opens", async (t) => {
  const relay = await host(t);
  const page = await arcade.open({ name: "Ann", room: "crowd", seats: 3 }, { site: relay.url });
  assert.equal((await heard(page, "error")).reason, "crashed");
  await eventually(() => relay.log().includes("three is a crowd"));
  const report = await eventually(() => relay.log().match(/checkpoint and journal are in (\S+);/)?.[1]);
  assert.match(
    spawnSync(VERSIONS, ["replay", "verify", report], { encoding: "utf8" }).stderr,
    /three is a crowd/,
  );
  assert.deepEqual(await relay.rooms(), []);
});

test("a panic in the view stops that page's game, and shows its author the cause", async (t) => {
  const page = await arcade.play({}, { site: (await host(t)).url });
  const logged = page.waitForEvent("console", (message) => message.text().includes("the dot went down"));
  await page.keyboard.down("ArrowDown");
  assert.equal((await heard(page, "error")).reason, "crashed");
  await logged;
  await shown(page, /lib.rs:\d+:\d+:\s+the dot went down/);
  arcade.forgive();
  await page.keyboard.up("ArrowDown");
  await page.getByRole("button", { name: "Play offline" }).click();
  await connection(page, "offline");
  await ticks(page, 10);
});
