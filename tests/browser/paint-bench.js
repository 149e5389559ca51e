// Times whole frames, painting included, on a slow phone: Chromium in software, with its CPU throttled four times.
//
//   node tests/browser/paint-bench.js [--beside BINARY] [--rounds N] [SCENE…]
//
// `--beside` measures another build of the relay in the same run, and gives each ratio to it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { PHONE } from "./arcade.js";
import { binary, launchBrowser, startRelay } from "./harness.js";

const THROTTLE = 4;
/** The page has this long to settle on a quality. */
const WARM_UP_SECONDS = 7;
const SECONDS = 5;

/** `company` is the number of scripted players who join the page. */
const SCENES = {
  sumo: { query: "game=sumo&name=Bench" },
  snake: { query: "game=snake&name=Bench" },
  race: { query: "game=race&name=Bench" },
  bomber: { query: "game=bomber&name=Bench", company: 1 },
  voxel: { query: "game=voxel&name=Bench" },
  "bomber-waiting": { query: "game=bomber&name=Bench&room=nobody" },
  "sumo-prompt": { query: "game=sumo" },
};

/** Counts the frames in which a canvas is painted, and keeps the player moving and in play. */
function watch() {
  window.paints = 0;
  let hasPainted = false;
  for (const name of ["fillRect", "clearRect", "drawImage"]) {
    const paint = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...values) {
      hasPainted = true;
      return paint.apply(this, values);
    };
  }
  const count = () => {
    window.paints += hasPainted;
    hasPainted = false;
    requestAnimationFrame(count);
  };
  count();
  let turns = 0;
  setInterval(() => {
    const game = document.querySelector("warpback-game");
    if (typeof game?.stats?.().seat !== "number" || game.getAttribute("game") === "bomber") return;
    const session = game[Symbol.for("warpback.session")];
    session.again();
    session.stick(Math.cos(++turns), Math.sin(turns));
  }, 300);
}

async function measure(browser, relay, { query, company }) {
  const page = await browser.newPage({ ...PHONE, deviceScaleFactor: 3, locale: "en-GB" });
  await page.addInitScript(watch);
  await page.goto(`${relay.url}?${query}`);
  await page.waitForFunction(() => window.paints > 0);
  const game = new URLSearchParams(query).get("game");
  const load =
    company && spawn(relay.binary, ["load", relay.url, game, "--clients", `${company}`], { stdio: "ignore" });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: THROTTLE });
  const read = async () => {
    const paints = await page.evaluate(() => window.paints);
    const { metrics } = await devtools.send("Performance.getMetrics");
    const metric = (wanted) => metrics.find(({ name }) => name === wanted).value;
    return { paints, seconds: metric("Timestamp"), busySeconds: metric("TaskDuration") };
  };
  await sleep(WARM_UP_SECONDS * 1000);
  const before = await read();
  await sleep(SECONDS * 1000);
  const after = await read();
  const pixelRatio = await page.evaluate(() => {
    const canvas = [...document.querySelector("warpback-game").shadowRoot.querySelectorAll("canvas")].at(-1);
    return canvas.width / canvas.clientWidth;
  });
  await page.close();
  if (load) await Promise.all([once(load, "close"), load.kill()]);
  const change = (figure) => after[figure] - before[figure];
  return {
    frameMs: (1000 * change("seconds")) / change("paints"),
    busy: change("busySeconds") / change("seconds"),
    pixelRatio,
  };
}

const median = (rounds, figure) => rounds.map((it) => it[figure]).sort((a, b) => a - b)[rounds.length >> 1];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { beside: { type: "string" }, rounds: { type: "string", default: "1" } },
});
const relays = [];
for (const program of [binary(), values.beside].filter(Boolean))
  relays.push({ ...(await startRelay({ command: [program, "serve", "--listen"] })), binary: program });
const browser = await launchBrowser();
try {
  console.log(`Chromium ${browser.version()}`);
  for (const name of positionals.length ? positionals : Object.keys(SCENES)) {
    const results = relays.map(() => []);
    for (let round = 0; round < Number(values.rounds); round++) {
      for (const [index, relay] of relays.entries())
        results[index].push(await measure(browser, relay, SCENES[name]));
    }
    const [own, other] = results.map(
      (rounds) =>
        `${median(rounds, "frameMs").toFixed(0)} ms a frame, ${(100 * median(rounds, "busy")).toFixed(0)}% busy, ` +
        `pixel ratio ${median(rounds, "pixelRatio").toFixed(2)}`,
    );
    const ratio = other && median(results[0], "frameMs") / median(results[1], "frameMs");
    console.log(`${name}: ${own}${other ? `; beside it ${other}; ratio ${ratio.toFixed(2)}` : ""}`);
  }
} finally {
  await Promise.all([browser.close(), ...relays.map((relay) => relay.stop())]);
}
