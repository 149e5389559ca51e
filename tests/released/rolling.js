// A cluster of two released relays is upgraded one relay at a time, while people play on both.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { eventually, heard, inPlay, seated, stats, until } from "../browser/arcade.js";
import { binary, freePort, scratchFolder, startRedis, startRelay } from "../browser/harness.js";
import { sampleData } from "./survey/samples.js";

/** The names in the sample data's list. */
const STORED_NAMES = ["力士", "Ann"];

async function listedNames(relay) {
  const { entries } = await (await fetch(`${relay.url}api/rankings/sumo`)).json();
  return entries.map(({ name }) => name).sort();
}

function lists(relay, names) {
  const expected = `${[...STORED_NAMES, ...names].sort()}`;
  return eventually(
    async () => `${await listedNames(relay)}` === expected,
    `${relay.url} to list ${expected}`,
  );
}

function worldsIn(data) {
  const { worlds } = JSON.parse(execFileSync(binary(), ["worlds", "list", "--json", "--data", data]));
  return worlds.map(({ name }) => name).sort();
}

/** `released` is the path of the released binary. */
export function testRollingUpgrade(arcade, released) {
  async function fall(relay, name) {
    const page = await arcade.open({ game: "sumo", name }, { site: relay.url });
    await inPlay(page);
    await page.keyboard.down("ArrowUp");
    await heard(page, "gameover");
    await page.close();
  }

  /** Returns once the page has a seat in the world, or has been refused. */
  async function visitWorld(relay, room) {
    const page = await arcade.page({ viewport: { width: 400, height: 440 } });
    await arcade.open({ game: "voxel", room, name: "Ann" }, { page, site: relay.url });
    await until(page, () => probe.heard("ready").length || probe.heard("error").length);
    return page;
  }

  async function buildWorld(relay, room) {
    const page = await visitWorld(relay, room);
    await seated(page);
    assert.equal((await stats(page)).connection, "online");
    await page.close();
  }

  test("a cluster that is upgraded one relay at a time loses no score and no world", async (t) => {
    let redis = await startRedis(t);
    async function start(program, { port, data }) {
      const joining = ["--redis", `redis://127.0.0.1:${redis}`, "--public-url", `http://127.0.0.1:${port}`];
      const command = [program, "serve", "--data", data, "--drain-seconds", "3", ...joining, "--listen"];
      const relay = await startRelay({ port, command });
      t.after(relay.kill);
      return relay;
    }
    const first = { port: await freePort(), data: sampleData() };
    const second = { port: await freePort(), data: scratchFolder() };
    let [one, two] = [await start(released, first), await start(released, second)];
    await fall(two, "Before");
    await lists(one, ["Before"]);

    await one.stop();
    one = await start(binary(), first);
    await fall(one, "On the new");
    await fall(two, "On the old");
    await lists(one, ["Before", "On the new", "On the old"]);
    await buildWorld(one, "new land");
    await buildWorld(two, "old land");
    // A visitor who comes through the other release's relay must not get a second world of the same name.
    await (await visitWorld(two, "castle")).close();
    await (await visitWorld(one, "old land")).close();

    await two.stop();
    two = await start(binary(), second);
    const everyone = ["Before", "On the new", "On the old"];
    await Promise.all([lists(one, everyone), lists(two, everyone)]);
    await Promise.all([one.stop(), two.stop()]);
    assert.deepEqual([worldsIn(first.data), worldsIn(second.data)], [["castle", "new land"], ["old land"]]);

    // Each data folder has every score by itself, with nothing left in Redis.
    for (const place of [first, second]) {
      redis = await startRedis(t);
      await lists(await start(binary(), place), everyone);
    }
  });
}
