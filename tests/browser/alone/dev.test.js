// The `dev` command, in a new project. Each test goes on from the one before it, because a build costs seconds.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { eventually, inPlay, shown, stats, ticks, until, useArcade } from "../arcade.js";
import { binary, scratchFolder, startRelay } from "../harness.js";
import { DRAW_DOT, cargoRun, edit, picture, save, watchPictures } from "../project.js";

const arcade = useArcade();
const project = path.join(scratchFolder(), "edited");
// It is shared with project.test.js and kept between runs, so that only the project's own crates are built again.
const CARGO_TARGET_DIR = fileURLToPath(new URL("../../../target/new-project", import.meta.url));
const BINARY = path.join(CARGO_TARGET_DIR, "debug/edited");
const DOT = path.join(project, "assets/dot.png");
const NEW_MATCH = "The game has been updated, so the match starts again.";
let dev;

// `dev` must not take the data folder that a real relay is given.
const startDev = () =>
  cargoRun(project, ["dev", "--listen", "127.0.0.1:0"], { CARGO_TARGET_DIR, WARPBACK_DATA: "real-data" });

before(async () => {
  execFileSync(binary(), ["new", project]);
  rmSync(path.join(CARGO_TARGET_DIR, "warpback-dev/edited"), { recursive: true, force: true });
  save(DOT, picture(1));
  edit(project, DRAW_DOT);
  dev = await startDev();
});
after(() => dev?.stop());

/** Joins a room, and marks the page so that a reload shows. */
async function join(query) {
  const page = await arcade.play({ seats: 2, ...query }, { site: dev.url });
  await page.evaluate(() => (window.isFirstLoad = true));
  await shown(page, query?.lang === "ja" ? "最新です" : "Up to date");
  return page;
}

/** Makes an edit, and waits until the page has joined with the new build. */
async function play(page, ...replacements) {
  await page.evaluate(() => probe.events.splice(0));
  edit(project, ...replacements);
  await inPlay(page);
}

/** Holds a key until the player is past this x, and lets go. */
async function walkRight(page, x) {
  await until(page, (x) => (probe.key("keydown", { code: "ArrowRight" }), probe.stats().position?.x > x), x);
  await page.evaluate(() => probe.key("keyup", { code: "ArrowRight" }));
}

async function assertStillSeated(page, seat) {
  await until(page, () => probe.stats().connection === "online" && probe.stats().position);
  await ticks(page, 30);
  const now = await stats(page);
  assert.deepEqual([now.seat, now.desyncs, await page.evaluate(() => window.isFirstLoad)], [seat, 0, true]);
}

test("an edited rule plays in the same match, with a second player who has lag", async () => {
  const page = await join();
  await page.getByRole("button", { name: "2nd player" }).click();
  const second = () => page.evaluate(() => document.querySelectorAll("warpback-game")[1].stats());
  await eventually(async () => (await second()).rtt_ms > 100 && (await stats(page)).players === 2);
  await walkRight(page, 450);
  const [before, secondBefore] = [await stats(page), await second()];

  await play(page, ["FIELD: f32 = 500.0", "FIELD: f32 = 900.0"]);
  const now = await stats(page);
  assert.ok(now.tick > before.tick && now.position.x > 450, JSON.stringify([before, now]));
  assert.equal(await page.evaluate(() => probe.find(".count").textContent), "");
  assert.ok(await page.evaluate(() => document.activeElement === probe.game()));
  await walkRight(page, 800);
  await assertStillSeated(page, before.seat);
  await eventually(async () => (await second()).rtt_ms > 100 && (await second()).tick > now.tick);
  assert.deepEqual([(await second()).seat, (await stats(page)).players], [secondBefore.seat, 2]);

  // The panels are loaded only now, from a relay that is newer than the page.
  await page.evaluate(() => import("./assets/kit/panels/index.js").then(() => {}));
  await page.getByRole("button", { name: "2nd player" }).click();
  await until(page, () => probe.stats().players === 1);
  await page.getByRole("button", { name: "New match" }).click();
  await shown(page, NEW_MATCH);
  await assertStillSeated(page, before.seat);
});

test("an error shows while the old build plays on, and the missing file mends it", async () => {
  const page = await join({ lang: "ja" });
  edit(project, ["const RADIUS", "mod later;\nconst RADIUS"]);
  await shown(page, "ビルドに失敗しました");
  assert.match(await page.locator(".dev pre").innerText(), /^error.*module `later`\n.*src\/lib.rs:\d+/);
  await assertStillSeated(page, 0);
  save(path.join(project, "src/later.rs"), "");
  await shown(page, "最新です");
  await assertStillSeated(page, 0);
});

test("a picture is swapped in without a build, and a broken one is named", async () => {
  const page = await join();
  await watchPictures(page);
  await until(page, () => window.drawnWidth === 1);
  const log = dev.log();
  save(DOT, picture(2));
  await until(page, () => window.drawnWidth === 2);
  save(DOT, picture(3).subarray(0, 20));
  await shown(page, "assets/dot.png cannot be decoded");
  save(DOT, picture(3));
  await until(page, () => window.drawnWidth === 3);
  await shown(page, "Up to date");
  assert.doesNotMatch(dev.log().slice(log.length), /Compiling/);
});

test("a state that does not fit, or that the rules or the view panic on, gives way to the same seats", async () => {
  const scores = (count) => `scores: vec![0; ${count}],`;
  const edits = {
    // Postcard would decode this.
    "a renamed field": [["prize", "goal"]],
    "a panic in the rules": [
      ["scores: setup.seats().map(|_| 0).collect(),", scores(20)],
      ["let spot = self.spots[seat];", "let spot = self.spots[seat]; self.scores[19] = 1;"],
    ],
    "a panic in the view": [
      [scores(20), scores(21)],
      [
        "pen.player(scene, seat, RADIUS);",
        "pen.player(scene, seat, RADIUS + scene.game().scores[20] as f32);",
      ],
    ],
  };
  for (const [room, replacements] of Object.entries(edits)) {
    const first = await join({ room, name: "Bob" });
    const page = await join({ room });
    await first.close();
    edit(project, ...replacements);
    await shown(page, NEW_MATCH);
    await assertStillSeated(page, 1);
    await page.close();
    // A panic in wasm is an error in the page.
    if (room !== "a renamed field") arcade.forgive();
  }
});

test("a save during a build is not lost, and a build that cannot start leaves the old one playing", async () => {
  const page = await join();
  const main = path.join(project, "host/src/main.rs");
  const source = readFileSync(main, "utf8");
  save(main, source.replace("Arcade::new()", "assert!(std::env::args().count() == 0);\nArcade::new()"));
  await shown(page, "The relay failed");
  await assertStillSeated(page, 0);

  save(main, source);
  await shown(page, "Building");
  await play(page, ["FIELD: f32 = 900.0", "FIELD: f32 = 1300.0"]);
  await walkRight(page, 950);
});

test("it tells other sites nothing, and keeps its data to itself", async () => {
  assert.equal((await fetch(`${dev.url}dev/status`)).status, 403);
  const answer = await fetch(`${dev.url}dev/status`, { headers: { "warpback-seen": "" } });
  assert.deepEqual([answer.status, answer.headers.get("access-control-allow-origin")], [200, null]);
  assert.ok(!["real-data", "warpback-data"].some((folder) => existsSync(path.join(project, folder))));
  const again = spawnSync(BINARY, ["dev"], { cwd: project, env: { ...process.env, CARGO_TARGET_DIR } });
  assert.match(`${again.stderr}`, /dev is running already/);
});

test("nothing outlives it, whether it is stopped or killed during a build", async () => {
  const processes = () =>
    execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,comm="], { encoding: "utf8" })
      .trim()
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .filter(([, , state]) => !state.startsWith("Z"));
  const descendants = (all, pid) =>
    all.filter(([, parent]) => parent === `${pid}`).flatMap((row) => [row, ...descendants(all, row[0])]);

  assert.equal(await dev.stop(), 0);
  await assert.rejects(fetch(dev.url));
  dev = await startDev();
  save(
    path.join(project, "build.rs"),
    "fn main() { std::thread::sleep(std::time::Duration::from_secs(300)); }",
  );
  edit(project, ["FIELD: f32 = 1300.0", "FIELD: f32 = 500.0"]);
  const family = await eventually(() => {
    const found = descendants(processes(), dev.pid);
    return found.some(([, , , name]) => name.includes("build-script")) && found.map(([pid]) => pid);
  });
  await dev.stop("SIGKILL");
  await eventually(() => !processes().some(([pid]) => family.includes(pid)));
});

test("serve and export have nothing of dev, and a development build's site plays", async (t) => {
  const relay = await startRelay({ command: [BINARY, "--listen"] });
  t.after(relay.stop);
  const page = await arcade.play({}, { site: relay.url });
  assert.equal(await page.locator(".dev").count(), 0);
  const [folder] = (await page.content()).match(/assets\/\w+\//);
  for (const route of ["dev/status", "dev-build.json", `${folder}dev/dev.js`])
    assert.equal((await fetch(relay.url + route, { headers: { "warpback-seen": "" } })).status, 404, route);

  for (const form of [[], ["--npm"], ["--single-file"]]) {
    const site = scratchFolder();
    assert.match(`${spawnSync(BINARY, ["export", site, ...form]).stderr}`, /development build/);
    assert.doesNotMatch(readdirSync(site, { recursive: true }).join(), /dev/);
    if (form[0] === "--single-file") await arcade.play({}, { site: pathToFileURL(`${site}/index.html`) });
  }
});

test("a setting whose feature the project has not asked for names that feature", () => {
  for (const [feature, ...args] of [
    ["redis", "--redis", "redis://127.0.0.1:1"],
    ["tls", "--tls-cert", "a.pem", "--tls-key", "b.pem"],
    ["http-client", "--webhook-url", "http://127.0.0.1:1/", "--webhook-secret", "whsec_YQ=="],
    ["blocked-words", "--blocked-words", "bad"],
    ["tls", "load", "https://127.0.0.1:1/"],
    ["http-client", "replay", "verify", "http://127.0.0.1:1/?replay=f0"],
  ]) {
    const { status, stderr } = spawnSync(BINARY, args, { cwd: scratchFolder(), timeout: 60_000 });
    assert.ok(status === 1 && stderr.includes(`needs the feature "${feature}"`), `${args}: ${stderr}`);
  }
  const tree = execFileSync("cargo", ["tree", "--prefix=none"], { cwd: project, encoding: "utf8" });
  assert.doesNotMatch(tree, /^(redis|rustls|ring|reqwest|rsa|brotli|icu_\w+|oxc_\w+) /m);
});
