// Ghosts and time trials, and replays that outlive an upgrade.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, heard, inPlay, shown, stats, until, useArcade, useTool } from "./arcade.js";
import { VERSIONS, binary, scratchFolder, startRelay } from "./harness.js";
import { dataWithRing, drawn, driveRing, goToRing, playing, position } from "./replays.js";

const arcade = useArcade();
const GAP = /^[+−]\d+\.\d\d$/;
const hasLapped = () => probe.me()?.tally >= 2;

async function serve(t, program, data, port) {
  const relay = await startRelay({ port, command: [...program, "serve", "--data", data, "--listen"] });
  t.after(() => relay.stop());
  return relay;
}

/** Waits until the replay plays in a frame, and checks that the frame can reach neither the site's storage nor the network. */
async function playsInSandbox(page, site) {
  await playing(page);
  const [, frame] = page.frames();
  const reach = await frame.evaluate(async (site) => {
    const attempts = [
      () => localStorage.length,
      () => indexedDB.open("warpback"),
      () => parent.document,
      () => fetch(site),
    ];
    const outcomes = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
    return [origin, ...outcomes.map(({ status }) => status)];
  }, site);
  assert.deepEqual(reach, ["null", ...Array(4).fill("rejected")]);
}

test("a lap is opened from the top 30 on another page, scrubbed backwards and raced, and watched again after an upgrade", async (t) => {
  const data = dataWithRing();
  const relay = await serve(t, [binary()], data);
  const options = { site: relay.url };
  const ann = await arcade.play({ game: "race", room: "ring" }, options);
  await goToRing(ann, "Race in this room");
  await driveRing(ann, hasLapped);
  const bob = await arcade.open({ game: "race", room: "ring", name: "Bob", spectate: "" }, options);
  await heard(bob, "ready");
  await ann.close();

  await useTool(bob, "Top 30");
  await bob.getByRole("button", { name: "Watch Ann's replay" }).click();
  await playing(bob);
  const time = await bob.locator(".heading b").innerText();
  await bob.getByRole("button", { name: "Pause" }).click();
  await bob.keyboard.press("End");
  await drawn(bob, /^Lap 2\/3$/);
  const [end, { x, y, width, height }] = [
    await position(bob),
    await bob.getByLabel("Position").boundingBox(),
  ];
  await bob.mouse.move(x + width - 9, y + height / 2);
  await bob.mouse.down();
  await bob.mouse.move(x + width / 2, y + height / 2, { steps: 5 });
  await bob.mouse.up();
  await drawn(bob, /^Lap 1\/3$/);
  assert.ok((await position(bob)) < end - 100);
  await bob.locator(".heading").click();
  const link = await bob.getByLabel("The replay's link").inputValue();
  await bob.keyboard.press("Escape");

  await bob.getByRole("button", { name: "Race this ghost" }).click();
  await shown(bob, `Ghost: Ann, ${time}.`);
  await inPlay(bob);
  assert.deepEqual(await bob.evaluate(() => [probe.session().stats().seats, probe.stats().connection]), [
    1,
    "online",
  ]);
  await driveRing(bob, (gap) => probe.written().some(({ text }) => new RegExp(gap).test(text)), {
    argument: GAP.source,
  });
  // Standing still, a car falls behind.
  await drawn(bob, /^\+[2-9]\.\d\d$/);
  await bob.reload();
  await shown(bob, `Ghost: Ann, ${time}.`);
  await useTool(bob, "Time trial");
  await bob.getByRole("button", { name: "Race with others" }).click();
  await until(bob, () => probe.session()?.stats().seats === 7);
  assert.equal(new URL(bob.url()).search, "?game=race&name=Bob");

  // The next release does not even have the game.
  await relay.stop();
  rmSync(path.join(data, "courses"), { recursive: true });
  await serve(t, [VERSIONS], data, relay.port);
  await bob.goto(link);
  await playsInSandbox(bob, relay.url);
  assert.equal(await bob.locator(".heading b").innerText(), time);
});

test("offline, a player's best lap in a time trial becomes the ghost of their next, and is kept", async (t) => {
  const relay = await serve(t, [binary()], dataWithRing());
  const page = await arcade.play({ game: "race", offline: "", seats: 7 }, { site: relay.url });
  await goToRing(page, "Race offline");
  await useTool(page, "Time trial");
  await page.getByRole("button", { name: "Start a time trial" }).click();
  await until(page, () => probe.session()?.stats().seats === 1 && probe.stats().position);
  await driveRing(page, hasLapped, { hurried: true });
  await shown(page, /Ghost: Your best, 0:\d\d\.\d\d/);
  await drawn(page, GAP);

  await page.reload();
  await inPlay(page);
  await goToRing(page, "Race offline");
  await shown(page, /Ghost: Your best/);
  await useTool(page, "Time trial");
  await page.getByRole("radio", { name: "No ghost" }).check();
  await page.keyboard.press("Escape");
  await driveRing(page, () => probe.written().some(({ text }) => /^0:0[2-9]/.test(text)));
  assert.ok(!(await page.evaluate(() => probe.written())).some(({ text }) => GAP.test(text)));
});

test("under other rules a replay runs with its own, its ghost still drives, and a relay that a link names supplies no code", async (t) => {
  const data = scratchFolder();
  const first = await serve(t, ["env", "RELEASE=first", VERSIONS], data);
  const page = await arcade.play({ hud: "tools notices" }, { site: first.url });
  await page.keyboard.down("ArrowRight");
  const entry = await eventually(
    async () => (await (await fetch(`${first.url}api/rankings/slide`)).json()).entries[0],
  );
  await page.close();
  await first.stop();

  const second = await serve(t, [VERSIONS], data, first.port);
  const later = await arcade.play({ name: "Bob", hud: "tools notices" }, { site: second.url });
  await useTool(later, "Top 30");
  await later.getByRole("button", { name: "Watch Ann's replay" }).click();
  await playsInSandbox(later, second.url);
  await later.getByRole("button", { name: "Race this ghost" }).click();
  // Today's rules would have taken the dot twice as far.
  await drawn(later, /^Ann is at 6[01] after a second$/);
  assert.equal((await stats(later)).connection, "online");

  const stranger = await arcade.page();
  const fetched = [];
  stranger.on("request", (request) => request.url().startsWith(second.url) && fetched.push(request.url()));
  await arcade.open({ replay: entry.replay, relay: second.url }, { page: stranger });
  await shown(stranger, "a replay of “slide”, which this site does not have");
  const offered = await stranger
    .getByRole("link", { name: "Watch it on the relay's page" })
    .getAttribute("href");
  assert.deepEqual(
    [offered, fetched],
    [`${second.url}?replay=${entry.replay}`, [`${second.url}api/replays/${entry.replay}`]],
  );
});
