// The replay viewer, and the ways that lead to it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PHONE, eventually, heard, inPlay, shown, stats, swipe, until, useArcade } from "./arcade.js";
import { binary, exportSite, scratchFolder, serveFolder, servePage } from "./harness.js";
import { dropBytes, playing, position, record } from "./replays.js";
import { sweepReplays } from "./sweep/replays.js";
import { lose } from "./sweep/states.js";

const arcade = useArcade();
const WRITE_REPLAYS = fileURLToPath(new URL("../../target/debug/write_replays", import.meta.url));
const verify = (source) => JSON.parse(execFileSync(binary(), ["replay", "verify", source, "--json"]));

async function saveFile(page) {
  await page.getByRole("button", { name: "Share or save" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save file" }).click(),
  ]);
  return { name: download.suggestedFilename(), file: await download.path() };
}

test("the game-over card leads to the run's replay, with a link and a file, and back to the same seat", async () => {
  const page = await arcade.play({ seats: 8 });
  const { seat, player } = await stats(page);
  await page.keyboard.down("ArrowUp");
  const { score } = await heard(page, "gameover");
  await page.keyboard.up("ArrowUp");
  await page.reload();
  await page.getByRole("button", { name: "Replay" }).click();
  await playing(page);
  const { name, file } = await saveFile(page);
  await shown(page, "It runs from the start of its match.");
  const link = await page.getByLabel("The replay's link").inputValue();
  assert.deepEqual(
    [name, verify(file).claims[0].score, verify(link)],
    ["sumo-Ann.warpreplay", score, verify(file)],
  );

  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Again" }).waitFor();
  await page.keyboard.press("Enter");
  await inPlay(page);
  assert.deepEqual([(await stats(page)).seat, (await stats(page)).player], [seat, player]);

  const friend = await arcade.page();
  await friend.goto(link);
  await playing(friend);
  assert.deepEqual(
    [await heard(friend, "ready"), (await stats(friend)).connection],
    [{ game: "sumo", title: "Sumo" }, "offline"],
  );
  await friend.getByRole("button", { name: "Close" }).first().click();
  await friend.getByRole("button", { name: "Play" }).waitFor();
  assert.equal(new URL(friend.url()).search, "?game=sumo");
});

test("keys pause, step, jump, change the speed and follow another player", async () => {
  const page = await arcade.open({});
  await shown(page, "Quick match");
  const { file, bytes } = record("sumo", "--players", 3, "--seconds", 60);
  const { ticks: last } = verify(file);
  await dropBytes(page.locator("body"), bytes);
  await playing(page);
  const after = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await page.evaluate(async () => [await probe.frame(), await probe.frame()]);
    return position(page);
  };
  const first = await after("Space", "Home");
  assert.deepEqual(
    [await after("ArrowRight", "ArrowRight", "ArrowLeft"), await after("."), await after("End")],
    [first + 300, first + 301, last],
  );
  const mark = await after("KeyP");
  assert.ok(mark < last && (await after("KeyP")) < mark && (await after("KeyN")) === mark);
  await shown(page, /Script 1.* · /);

  await page.getByLabel("Follow").selectOption({ label: "Script 1" });
  await page.locator(".replay").focus();
  await after("KeyF");
  assert.equal(await page.getByLabel("Follow").evaluate((list) => list.selectedOptions[0].text), "Script 2");
  await after("ArrowUp", "Home");
  await page.getByRole("button", { name: "Speed 2×" }).waitFor();
  await page.keyboard.press("Space");
  await page.evaluate(() => [probe.step(0), probe.step(50)]);
  const from = await position(page);
  await page.evaluate(() => Array.from({ length: 10 }, () => probe.step(50)));
  assert.ok(Math.abs((await position(page)) - from - 60) <= 1, "half a second at twice the speed");
});

test("on a phone a finger scrubs a game of bomber backwards, and a tap on the picture pauses it", async () => {
  const page = await arcade.open({ replay: "file" }, { page: await arcade.page(PHONE) });
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Choose a file" }).tap(),
  ]);
  const { file } = record("bomber", "--seconds", 40);
  await chooser.setFiles(file);
  await playing(page);
  await page.locator(".picture").tap();
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  const { x, y, width, height } = await page.getByLabel("Position").boundingBox();
  const at = (share) => [x + width * share, y + height / 2];
  await page.touchscreen.tap(...at(0.9));
  const late = await eventually(
    async () => (await position(page)) > verify(file).ticks * 0.8 && position(page),
  );
  await swipe(page, at(0.9), at(0.7), at(0.5), at(0.3));
  assert.ok(Math.abs((await position(page)) - late / 3) < late / 8);
  assert.ok(!(await page.evaluate(() => probe.written())).some(({ text }) => text === "Your turn"));
});

test("an offline match has a replay, on a static page and in a single file", async (t) => {
  const host = await serveFolder(exportSite());
  t.after(host.stop);
  const single = pathToFileURL(path.join(exportSite("--single-file"), "index.html")).href;
  for (const [site, game] of [
    [host.url, "bomber"],
    [single, "sumo"],
  ]) {
    const page = await arcade.open({ game, name: "Ann" }, { site });
    await lose(page, game);
    await page.getByRole("button", { name: "Replay" }).click();
    await playing(page);
    const report = verify((await saveFile(page)).file);
    assert.deepEqual([report.verified, report.from_start, report.claims[0].name], [true, true, "Ann"]);
    assert.equal(await page.getByRole("button", { name: "Copy link" }).count(), 0);
    await page.close();
  }
});

test("a site's own page shows a replay by its address, and is told why one cannot be shown", async (t) => {
  const html = `<script type="module" src="${arcade.relay.url}warpback.js"></script><warpback-game replay="best.warpreplay"></warpback-game>`;
  const site = await servePage(t, html, {
    files: { "best.warpreplay": record("race", "--seconds", 20).bytes },
  });
  const page = await arcade.page();
  await page.goto(site);
  await playing(page);
  assert.ok(await page.evaluate(() => document.activeElement === document.body && probe.stats().tick > 0));
  await page.evaluate(() => probe.game().setAttribute("replay", "0".repeat(32)));
  const { reason, message } = await heard(page, "error");
  assert.deepEqual([reason, /not kept any more/.test(message)], ["bad_replay", true]);
});

test("a file that cannot be run is refused with its reason, a changed one is not verified, and play goes on", async () => {
  const page = await arcade.play({ game: "snake", seats: 8 });
  const { file: whole, bytes } = record("sumo", "--seconds", 5);
  const changed = (at, change = (byte) => byte ^ 1) => Buffer.from(bytes).fill(change(bytes[at]), at, at + 1);
  // The rules' version comes after the magic, the format, the game's name and the build's hash.
  const rulesAt = 9 + 5 + 33;
  for (const [file, reason] of [
    [Buffer.from("a shopping list"), "That file is not a replay."],
    [bytes.subarray(0, bytes.length - 9), "cut short"],
    [Buffer.concat([bytes, Buffer.alloc(9 << 20)]), "too large"],
    [changed(8, (format) => format + 1), "from a newer release"],
    [
      changed(10, () => 0x7a).fill("0", rulesAt - 32, rulesAt),
      "a replay of “zumo”, which this site does not have",
    ],
    [changed(rulesAt), "other rules of “sumo”"],
    [record("snake", "--seconds", 1).bytes, "“snake” has no replays"],
    [changed(bytes.length - 1), "✗ Not verified"],
  ]) {
    await dropBytes(page.locator("body"), file);
    await shown(page, reason);
  }
  await page.locator(".heading").click();
  await shown(page, `The first checkpoint that differs is at tick ${verify(whole).ticks}.`);
  await page.getByRole("button", { name: "Back to the game" }).click();
  const { tick } = await stats(page);
  await until(page, (tick) => probe.stats().tick > tick + 10 && probe.stats().connection === "online", tick);
});

test("replays that run through restarts verify in wasm, with the checksums that native code gives", async () => {
  const folder = scratchFolder();
  execFileSync(WRITE_REPLAYS, [process.env.SOAK ? "100" : "8", folder]);
  const page = await arcade.open({ replay: "file" });
  const site = await (await fetch(`${arcade.relay.url}site.json`)).json();
  const inWasm = (name) =>
    page.evaluate(
      async ({ entry, base64 }) => {
        const game = await import(`./${entry.viewer.script}`);
        if (!(window.loaded ??= new Set()).has(entry.name))
          await game.default(await (await fetch(entry.viewer.wasm)).arrayBuffer());
        window.loaded.add(entry.name);
        const file = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        const viewer = game.ReplayViewer.open(file, entry, document.createElement("canvas"));
        viewer.index(1e9);
        const { differs_at, checksum } = viewer.summary();
        viewer.free();
        return { differs_at, checksum: checksum.toString(16).padStart(8, "0") };
      },
      {
        entry: site.games.find((game) => name.startsWith(game.name)),
        base64: readFileSync(path.join(folder, name), "base64"),
      },
    );
  const names = readdirSync(folder);
  assert.ok(names.length >= 24);
  for (const name of names) {
    const file = path.join(folder, name);
    assert.deepEqual(await inWasm(name), { differs_at: null, checksum: verify(file).checksum }, name);
    const bytes = readFileSync(file);
    writeFileSync(file, bytes.fill(bytes.at(-40) ^ 1, bytes.length - 40, bytes.length - 39));
    assert.notEqual((await inWasm(name)).differs_at, null, name);
  }
});

test("every screen of the viewer, the top 30 and the time trial fits a small phone, both ways up", async () => {
  const sizes = [
    [320, 480],
    [568, 280],
  ];
  const { faults, screens } = await sweepReplays(arcade, { lang: "ja", isTouch: true, sizes });
  assert.deepEqual([faults, screens], [[], 14]);
});
