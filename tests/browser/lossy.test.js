// A page on a link that loses packets, which the net panel simulates below the page's real sockets.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { eventually, pick, shown, stats, ticks, until, useArcade } from "./arcade.js";
import { binary } from "./harness.js";

const arcade = useArcade();

/** Keeps every socket that the page opens, and lets a test lose the relay's keys or spoil them. */
function keepSockets() {
  window.sockets = [];
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      window.sockets.push(this);
    }

    send(data) {
      const isAddedHello = typeof data !== "string" && new TextDecoder().decode(data.slice(0, 4)) === "BOND";
      super.send(isAddedHello && window.spoilsKeys ? data.slice().fill(48, 4, 36) : data);
    }
  };
}

async function playOnCrowdedWifi({ spoilsKeys = false } = {}) {
  const page = await arcade.page({ viewport: { width: 900, height: 700 } });
  await page.addInitScript(keepSockets);
  await arcade.play({}, { page });
  await page.evaluate((spoils) => (window.spoilsKeys = spoils), spoilsKeys);
  await page.keyboard.press("KeyN");
  await pick(page.getByRole("combobox", { name: "Simulate" }), "Crowded Wi-Fi");
  return page;
}

const connections = (page) => page.evaluate(() => window.sockets.filter((it) => it.readyState === 1).length);

test("on crowded Wi-Fi the page adds a socket, says so, and replaces its first when that dies", async () => {
  const page = await playOnCrowdedWifi();
  assert.equal(await page.getByRole("slider", { name: "Loss" }).inputValue(), "3");
  await until(page, () => probe.stats().sockets >= 2);
  await shown(page, "Poor link");
  await shown(page, "The sockets take turns");
  const urls = await page.evaluate(() => window.sockets.map(({ url }) => url));
  assert.deepEqual(new Set(urls), new Set([`${arcade.relay.url.replace("http", "ws")}ws`]));

  // What was sent before the second socket came is on the first alone, and a lost packet may still be holding that up.
  await ticks(page, 150);
  const opened = await page.evaluate(() => {
    window.states = new Set();
    setInterval(() => probe.game() && window.states.add(probe.stats().connection), 5);
    window.sockets[0].close();
    return window.sockets.length;
  });
  await until(page, (opened) => window.sockets.length > opened && probe.stats().sockets >= 2, opened);
  await ticks(page, 30);
  assert.deepEqual(await page.evaluate(() => [...window.states]), ["online"]);
  assert.equal((await stats(page)).desyncs, 0);

  await page.getByRole("slider", { name: "Loss" }).fill("5");
  assert.equal(await page.getByRole("combobox", { name: "Simulate" }).inputValue(), "custom");
  await page.evaluate(() => probe.game().remove());
  await eventually(async () => (await connections(page)) === 0, "every socket to close");
});

test("when the relay refuses another socket, play goes on over one", async () => {
  const page = await playOnCrowdedWifi({ spoilsKeys: true });
  await shown(page, "no further socket could be added");
  await ticks(page, 30);
  const { connection, sockets, desyncs } = await stats(page);
  assert.deepEqual({ connection, sockets, desyncs }, { connection: "online", sockets: 1, desyncs: 0 });
});

test("a tab that takes the seat over closes all the sockets of the first, which says why", async () => {
  const first = await playOnCrowdedWifi();
  await until(first, () => probe.stats().sockets >= 2);
  const second = await arcade.page();
  await second.addInitScript(
    (items) => Object.assign(sessionStorage, items),
    await first.evaluate(() => ({ ...sessionStorage })),
  );
  await second.goto(first.url());
  await shown(first, "Another tab has taken your seat.");
  assert.deepEqual([await connections(first), (await stats(first)).sockets], [0, 0]);
});

test("each preset of the net panel is the link that `sim` has by that name", async () => {
  const sim = (...flags) =>
    execFileSync(binary(), ["sim", "sumo", "--seconds", "5", "--json", ...flags], { encoding: "utf8" });
  const page = await playOnCrowdedWifi();
  for (const [label, name] of [
    ["Mobile data", "mobile"],
    ["Crowded Wi-Fi", "crowded-wifi"],
    ["Train", "train"],
  ]) {
    await pick(page.getByRole("combobox", { name: "Simulate" }), label);
    const values = await page.getByRole("slider").evaluateAll((sliders) => sliders.map((it) => it.value));
    const flags = ["--rtt", "--jitter", "--loss", "--burst"].flatMap((flag, index) => [flag, values[index]]);
    assert.equal(sim(...flags), sim("--network", name), `${label}: ${flags}`);
  }
});
