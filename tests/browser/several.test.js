// Three relays as one arcade, on a real Redis.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  connection,
  eventually,
  heard,
  inPlay,
  nudge,
  say,
  seated,
  shown,
  stats,
  until,
  useArcade,
} from "./arcade.js";
import { freePort, scratchFolder, startRedis, startRelay } from "./harness.js";
import { adapt, caddyOn, runProxy, status } from "./proxies.js";

const arcade = useArcade();

/** `argsOf` gives a relay's settings from its index and port. Each can be started again on its data. */
async function startThree(t, argsOf) {
  const relays = [];
  for (const index of [0, 1, 2]) {
    const [port, data] = [await freePort(), scratchFolder()];
    const start = async () => {
      const relay = await startRelay({ port, args: [...argsOf(index, port), "--data", data] });
      t.after(relay.kill);
      relays[index] = { ...relay, start };
    };
    await start();
  }
  for (const { url } of relays)
    await eventually(async () => (await (await fetch(`${url}metrics`)).text()).includes("warpback_relays 3"));
  return relays;
}

async function startPlain(t, more = []) {
  const redis = `redis://127.0.0.1:${await startRedis(t)}`;
  return startThree(t, (index, port) => [
    "--redis",
    redis,
    "--public-url",
    `http://127.0.0.1:${port}`,
    ...(more[index] ?? []),
  ]);
}

/** A page that notes the last socket to bring it play, and how often it has loaded. */
async function watchedPage(options) {
  const page = Object.assign(await arcade.page(options), { playsOn: "", loads: 0 });
  page.on("load", () => page.loads++);
  page.on("websocket", (socket) =>
    socket.on(
      "framereceived",
      ({ payload }) =>
        typeof payload !== "string" && (page.playsOn = socket.url().replace(/^ws(.*\/)ws.*/, "http$1")),
    ),
  );
  return page;
}

async function together(pages) {
  for (const page of pages)
    await until(page, () => probe.stats()?.connection === "online" && probe.stats().players === 2);
  assert.equal(pages[0].playsOn, pages[1].playsOn);
}

test("two pages enter through different relays, play each other, and meet again when their relay is killed", async (t) => {
  const relays = await startPlain(t, Array(3).fill(["--allowed-origins", "https://blog.example"]));
  const query = { game: "sumo", room: "k3x-9bq", seats: 2 };
  const ann = await arcade.play(
    { ...query, name: "Ann", private: "" },
    { page: await watchedPage(), site: relays[0].url },
  );
  const bob = await arcade.play(
    { ...query, name: "Bob" },
    { page: await watchedPage(), site: relays[1].url },
  );
  await together([ann, bob]);
  assert.equal(bob.playsOn, relays[0].url, "the relay that served Ann her page is the one that dies");
  await nudge(bob);
  await say(bob, "from next door");
  await shown(ann, "from next door");

  const watcher = await arcade.open(
    { ...query, spectate: "" },
    { page: await watchedPage({ viewport: { width: 320, height: 240 } }), site: relays[2].url },
  );
  await together([ann, watcher]);

  await relays[0].kill();
  const killedAt = Date.now();
  await connection(ann, "reconnecting");
  const msUntilBack = (page) => eventually(() => page.playsOn !== relays[0].url && Date.now() - killedAt);
  t.diagnostic(
    `ms until the players and the spectator are back: ${await Promise.all([ann, bob, watcher].map(msUntilBack))}`,
  );
  await together([ann, bob]);
  await inPlay(ann);
  await nudge(ann);
  for (const page of [ann, bob, watcher])
    assert.deepEqual(
      [page.loads, (await stats(page)).desyncs, await page.evaluate(() => probe.heard("error"))],
      [1, 0, []],
    );
});

test("a world whose relay is down says so, and opens when it is back; the lobby leads to a game that its relay lacks", async (t) => {
  const relays = await startPlain(t, [
    ["--games", "sumo,race"],
    ["--games", "voxel"],
    ["--games", "voxel"],
  ]);
  const query = { game: "voxel", room: "castle", name: "Ann" };
  const page = await arcade.open(query, {
    page: await watchedPage({ viewport: { width: 400, height: 300 } }),
    site: relays[1].url,
  });
  await connection(page, "online");
  assert.equal(page.playsOn, relays[1].url);

  await arcade.open({}, { page, site: relays[0].url });
  assert.equal(
    await page.locator(".rooms a.main").getAttribute("href"),
    `${relays[1].url}?game=voxel&room=castle`,
  );

  await relays[1].kill();
  await arcade.open(query, { page, site: relays[2].url });
  await shown(page, "This world is away");
  assert.equal((await heard(page, "error")).reason, "away");
  await relays[1].start();
  await eventually(async () =>
    (await (await fetch(`${relays[2].url}metrics`)).text()).includes("warpback_relays 3"),
  );
  await page.getByRole("button", { name: "Try online" }).click();
  await connection(page, "online");
  assert.equal(page.playsOn, relays[1].url);
});

test("behind the guide's Caddyfile, a quick match pairs two pages, and they play on through a drain", async (t) => {
  const [port, redis] = [await freePort(), await startRedis(t, "--requirepass", "PASSWORD")];
  const site = `https://games.example:${port}/`;
  const relays = await startThree(t, (index) => {
    const file = path.join(scratchFolder(), "warpback.toml");
    const changes = [
      ["https://games.example/relay-1", `${site}relay-${index + 1}`],
      ["10.0.0.9:6379", `127.0.0.1:${redis}`],
      ["10.0.0.8", "127.0.0.1"],
      ["= 60", "= 4"],
    ];
    writeFileSync(file, adapt("several/warpback.toml", changes));
    return ["--config", file];
  });
  await runProxy(
    t,
    "caddy",
    port,
    caddyOn(
      port,
      "several/Caddyfile",
      relays.map((relay, index) => [`10.0.0.${index + 1}:8080`, `127.0.0.1:${relay.port}`]),
    ),
  );
  const routes = [
    "healthz",
    "relay-2/healthz",
    "metrics",
    "relay-2/metrics",
    "relay-2/metrics/",
    "relay-2//metrics",
  ];
  assert.deepEqual(
    await Promise.all(routes.map((route) => status(site + route))),
    [200, 200, 404, 404, 404, 404],
  );

  const enter = async (name, site) => {
    const page = await arcade.open(
      { game: "bomber", name },
      { page: await watchedPage({ ignoreHTTPSErrors: true }), site },
    );
    await seated(page);
    return page;
  };
  const hostOf = async () => Number((await relays[2].rooms())[0]?.relay.match(/relay-(\d)/)[1] ?? 0) - 1;
  const ann = await enter("Ann", site);
  await eventually(async () => (await hostOf()) >= 0);
  const host = await hostOf();
  const bob = await enter("Bob", `${site}relay-${((host + 1) % 3) + 1}/`);
  await until(ann, () => probe.stats().players === 2);
  assert.equal(bob.playsOn, `${site}relay-${host + 1}/`);

  const before = [ann.playsOn, bob.playsOn];
  await relays[host].stop();
  await eventually(() => ann.playsOn !== before[0] && bob.playsOn !== before[1]);
  await together([ann, bob]);
  assert.deepEqual([ann.loads, bob.loads], [1, 1]);
  await connection(await enter("Cy", site), "online");
});
