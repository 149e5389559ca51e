// Times a page's frames in Chromium. The canvas has no size, so drawing does not count.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { binary, launchBrowser, startRelay } from "./harness.js";

const SECONDS = 15;
const RTT_MS = 200;
/** Scripted players in the page's room. */
const COMPANY = { sumo: 7, snake: 100, race: 6, bomber: 1, voxel: 11 };

/** A frame's time takes in the messages that came since the last. */
function timeFrames() {
  let spent = 0;
  const timed = (callback) => (argument) => {
    const start = performance.now();
    callback(argument);
    spent += performance.now() - start;
  };
  const request = requestAnimationFrame.bind(window);
  window.frameTimes = [];
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      timed(callback)(time);
      window.frameTimes.push(spent);
      spent = 0;
    });
  const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
  Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(callback) {
      set.call(this, callback && timed(callback));
    },
  });
}

async function measure({ seconds, rttMs }) {
  const game = document.querySelector("warpback-game");
  const session = game[Symbol.for("warpback.session")];
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  Object.assign(game.shadowRoot.querySelector("canvas").style, { width: 0, height: 0 });
  session.set_net(rttMs, 0, 1e9, false);
  let turns = 0;
  setInterval(() => (session.again(), session.stick(Math.cos(++turns), Math.sin(turns))), 300);
  await sleep(4000);
  window.frameTimes = [];
  await sleep(seconds * 1000);
  return { times: window.frameTimes, stats: game.stats() };
}

async function report(title, query, rttMs) {
  const page = await browser.newPage({ locale: "en-GB", viewport: { width: 480, height: 320 } });
  await page.addInitScript(timeFrames);
  await page.goto(`${relay.url}?${query}&name=Bench`);
  await page.waitForFunction(() =>
    /line/.test(document.querySelector("warpback-game")?.stats?.().connection),
  );
  const { times, stats } = await page.evaluate(measure, { seconds: SECONDS, rttMs });
  await page.close();
  times.sort((a, b) => a - b);
  const mean = times.reduce((sum, time) => sum + time, 0) / times.length;
  console.log(
    `${title}: ${mean.toFixed(2)} ms a frame, ${times[Math.floor(times.length * 0.99)].toFixed(1)} at the 99th percentile; ` +
      `${times.length} frames, ${stats.players} people, a round trip of ${Math.round(stats.rtt_ms)} ms, ${stats.desyncs} desyncs`,
  );
}

const relay = await startRelay();
const browser = await launchBrowser();
try {
  console.log(`Chromium ${browser.version()}`);
  for (const [game, clients] of Object.entries(COMPANY)) {
    const load = spawn(
      binary(),
      [
        "load",
        relay.url,
        game,
        ...["--clients", clients, "--verify", 7, "--seconds", 2 * SECONDS].map(String),
      ],
      { stdio: "ignore" },
    );
    const ended = once(load, "close");
    await report(game, `game=${game}${game === "voxel" ? "&room=load-1" : ""}`, RTT_MS).finally(() =>
      load.kill(),
    );
    await ended;
  }
  await report("snake offline, with its room", "game=snake&offline", 0);
} finally {
  await Promise.all([browser.close(), relay.stop()]);
}
