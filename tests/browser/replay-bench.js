// Times the replay viewer in Chromium, on ten minutes of sumo among eight people: the first pass, and seeks.

import assert from "node:assert/strict";
import { launchBrowser, startRelay } from "./harness.js";
import { record } from "./replays.js";

const SEEKS = 500;
const MOST_SEEK_MS = 200;

async function measure({ entry, base64, seeks }) {
  const game = await import(`./${entry.viewer.script}`);
  await game.default(await (await fetch(entry.viewer.wasm)).arrayBuffer());
  const canvas = document.body.appendChild(document.createElement("canvas"));
  const file = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const timed = (work) => {
    const began = performance.now();
    work();
    return performance.now() - began;
  };
  const viewer = game.ReplayViewer.open(file, entry, canvas);
  const passMs = timed(() => viewer.index(1e9));
  const { last, differs_at } = viewer.summary();
  // The stride has no factor in common with the length, so the seeks go both ways and land everywhere between keyframes.
  const seekMs = Array.from({ length: seeks }, (_, number) =>
    timed(() => {
      viewer.seek((number * 22_247) % last);
      viewer.frame(0, 0);
    }),
  );
  return { passMs, seekMs, differs_at };
}

const { bytes } = record("sumo", "--seconds", 600);
const [relay, browser] = [await startRelay(), await launchBrowser()];
try {
  const page = await browser.newPage();
  await page.goto(`${relay.url}?replay=file`);
  const [entry] = (await (await fetch(`${relay.url}site.json`)).json()).games;
  const { passMs, seekMs, differs_at } = await page.evaluate(measure, {
    entry,
    base64: bytes.toString("base64"),
    seeks: SEEKS,
  });
  seekMs.sort((a, b) => a - b);
  const slowest = seekMs.at(-1);
  console.log(`Ten minutes of sumo: ${bytes.length} bytes, checked in ${passMs.toFixed(0)} ms`);
  console.log(
    `A seek and its frame: ${seekMs[SEEKS / 2].toFixed(1)} ms at the median and ${slowest.toFixed(1)} ms at most, ` +
      `which is ${((100 * slowest) / passMs).toFixed(1)}% of the first pass`,
  );
  assert.ok(differs_at === null && slowest < MOST_SEEK_MS);
} finally {
  await Promise.all([browser.close(), relay.stop()]);
}
