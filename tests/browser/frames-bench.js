// Times the frames of offline snake in Chromium. The canvas has no size, so only the simulation counts.

import { launchBrowser, startRelay } from "./harness.js";

const SECONDS = 30;

function timeFrames() {
  const request = requestAnimationFrame.bind(window);
  window.frameTimes = [];
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      const start = performance.now();
      callback(time);
      window.frameTimes.push(performance.now() - start);
    });
}

async function measure(seconds) {
  const game = document.querySelector("warpback-game");
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  Object.assign(game.shadowRoot.querySelector("canvas").style, { width: 0, height: 0 });
  game.addEventListener("gameover", () => setTimeout(() => game[Symbol.for("warpback.session")].again(), 1000));
  await sleep(500);
  const { tick } = game.stats();
  window.frameTimes = [];
  await sleep(seconds * 1000);
  return { times: window.frameTimes, ticks: game.stats().tick - tick };
}

const relay = await startRelay();
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ locale: "en-GB" });
  await page.addInitScript(timeFrames);
  await page.goto(`${relay.url}?game=snake&offline&name=Bench`);
  await page.locator(".board .you").waitFor();
  const { times, ticks } = await page.evaluate(measure, SECONDS);
  times.sort((a, b) => a - b);
  const mean = times.reduce((sum, time) => sum + time, 0) / times.length;
  const [p99, max] = [times[Math.floor(times.length * 0.99)], times.at(-1)];
  console.log(`offline snake, Chromium ${browser.version()}: ${times.length} frames and ${ticks} ticks in ${SECONDS} s`);
  console.log(`ms a frame: mean ${mean.toFixed(2)}, p99 ${p99.toFixed(2)}, max ${max.toFixed(2)}`);
} finally {
  await Promise.all([browser.close(), relay.stop()]);
}
