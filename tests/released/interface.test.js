// Whatever a host's scripts and dashboards could rely on in the release is still true of today's binary.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useArcade } from "../browser/arcade.js";
import { startRedis } from "../browser/harness.js";
import { readFrozen } from "./frozen.js";
import { SURVEYS } from "./survey/index.js";
import { restore, startOnRedis } from "./survey/redis.js";

const arcade = useArcade();

for (const [subject, released] of Object.entries(readFrozen("interface.json"))) {
  test(`the release's ${subject} are all still there`, async (t) => {
    const today = new Set(await SURVEYS[subject](t, arcade));
    const lost = released.filter((fact) => !today.has(fact));
    assert.deepEqual(lost, []);
  });
}

test("today's relay finds a released relay's rooms and rankings in Redis", async (t) => {
  const redis = await startRedis(t);
  await restore(redis, readFrozen("redis.json"));
  const relay = await startOnRedis(t, redis);
  const leader = async () => (await (await fetch(`${relay.url}api/rankings/sumo`)).json()).entries[0];
  const { name, score, tally } = await eventually(leader, "the released relay's top 30");
  assert.deepEqual({ name, score, tally }, { name: "力士", score: 61.5, tally: 4 });
  const room = await eventually(async () => (await relay.rooms())[0], "the released relay's room");
  assert.deepEqual([room.game, room.players], ["sumo", 2]);
});
