// Makes a project as the first release did and one as `warpback new` does, builds each from nothing, and then edits them
// in turn under an open page. A shared machine's speed drifts, and in this way both meet the same drift.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { inPlay, until } from "../browser/arcade.js";
import { binary, freePort, launchBrowser, scratchFolder } from "../browser/harness.js";
import { DRAW_DOT, cargoRun, edit, picture, save, watchPictures } from "../browser/project.js";

const ROUNDS = 5;
/** Today's time may be this share of the release's. */
const BUDGETS = { "first build": 1 / 2, rule: 1 / 3 };
const PICTURE_BUDGET_SECONDS = 1;

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
/** The rule that is edited holds every player at this x, which a page shows only once it plays the new build. */
const heldAt = (x) => `Vec2::new(${x}.0, (spot + way * SPEED).y.clamp(-FIELD, FIELD))`;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Fills in the release's template, as its `warpback new dots` did. */
function releasedProject() {
  const [kit, project] = [scratchFolder(), scratchFolder()];
  const commit = readFileSync(here("0.1.0/commit"), "utf8").trim();
  const archive = execFileSync("git", ["archive", commit], { cwd: here("../.."), maxBuffer: Infinity });
  execFileSync("tar", ["-x", "-C", kit], { input: archive });
  cpSync(path.join(kit, "relay/cli/template"), project, { recursive: true });
  cpSync(path.join(kit, "examples/dots/src"), path.join(project, "src"), { recursive: true });
  cpSync(path.join(kit, "Cargo.lock"), path.join(project, "Cargo.lock"));
  const crates = Object.entries({ build: "relay/build", core: "core", relay: "relay", web: "web" })
    .map(([name, folder]) => `warpback-${name} = { path = ${JSON.stringify(path.join(kit, folder))} }\n`)
    .join("");
  for (const manifest of ["Cargo.toml", "host/Cargo.toml"].map((file) => path.join(project, file))) {
    const template = readFileSync(`${manifest}.in`, "utf8");
    save(manifest, template.replaceAll("@BINARY@", "dots").replace("@KIT@", crates));
  }
  return project;
}

function todaysProject() {
  const project = path.join(scratchFolder(), "dots");
  execFileSync(binary(), ["new", project]);
  return project;
}

async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Builds a project, and returns how long that took, and how to start its relay. */
async function build(project, command) {
  const env = { CARGO_TARGET_DIR: path.join(project, "target") };
  const cargo = (verb) =>
    execFileSync("cargo", [verb, "--quiet"], { cwd: project, env: { ...process.env, ...env } });
  edit(project, ["(spot + way * SPEED).clamp_length_max(FIELD)", heldAt(100)]);
  cargo("fetch");
  const firstBuild = await seconds(() => cargo("build"));
  console.error(`the project for ${command} took ${firstBuild.toFixed(0)} s to build`);
  const args = [command, "--listen", `127.0.0.1:${await freePort()}`];
  return {
    project,
    "first build": [firstBuild],
    rule: [],
    start: () => cargoRun(project, args, env),
  };
}

/** With the release, an author stops the relay and runs it again. No time is counted for their typing. */
async function editRule(side, x) {
  edit(side.project, [heldAt(x - 1), heldAt(x)]);
  if (side.needsRestart) {
    await side.relay.stop();
    side.relay = await side.start();
  }
  const isPlaying = (x) => probe.stats()?.connection === "online" && probe.stats().position?.x === x;
  // The released page reloads itself.
  while (!(await side.page.evaluate(isPlaying, x).catch(() => false))) await sleep(40);
}

const released = { ...(await build(releasedProject(), "serve")), needsRestart: true };
const today = await build(todaysProject(), "dev");
const browser = await launchBrowser();
for (const side of [released, today]) {
  side.relay = await side.start();
  side.page = await browser.newPage({ viewport: { width: 720, height: 500 } });
  await side.page.addInitScript({ path: here("../browser/probe.js") });
  await side.page.goto(`${side.relay.url}?name=Ann&room=edits`);
  await inPlay(side.page);
}
for (let round = 1; round <= ROUNDS; round++) {
  for (const side of [released, today]) {
    await sleep(1000);
    side.rule.push(await seconds(() => editRule(side, 100 + round)));
  }
}

const dot = path.join(today.project, "assets/dot.png");
await watchPictures(today.page);
save(dot, picture(1));
edit(today.project, DRAW_DOT);
await until(today.page, () => window.drawnWidth === 1);
const swaps = [];
for (let width = 2; width < 2 + ROUNDS; width++) {
  await sleep(500);
  const isDrawn = (width) => window.drawnWidth === width;
  swaps.push(await seconds(() => (save(dot, picture(width)), until(today.page, isDrawn, width))));
}
await Promise.all([browser.close(), released.relay.stop(), today.relay.stop()]);

const list = (values) => values.map((value) => value.toFixed(2)).join(" ");
const rows = Object.entries(BUDGETS).map(([what, budget]) => {
  const share = median(today[what]) / median(released[what]);
  const times = { "released, s": list(released[what]), "today, s": list(today[what]) };
  return { what, ...times, share: share.toFixed(2), met: share <= budget };
});
rows.push({ what: "picture", "today, s": list(swaps), met: median(swaps) <= PICTURE_BUDGET_SECONDS });
console.table(rows);
process.exitCode = rows.every(({ met }) => met) ? 0 : 1;
