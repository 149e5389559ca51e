import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchBrowser, launchFirefox, scratchFolder, serveFolder } from "./harness.js";

const NATIVE = fileURLToPath(new URL("../../target/debug/parity", import.meta.url));

let browsers = [];
before(async () => (browsers = await Promise.all([launchBrowser(), launchFirefox()])));
after(() => Promise.all(browsers.map((browser) => browser.close())));

// Each match gives its checksum and then counts of what happened, which must reach these.
for (const [game, ticks, least] of [
  ["sumo", 100_000, [50, 50, 1000]],
  process.env.SOAK ? ["snake", 20_000, [50, 50, 1000]] : ["snake", 3000, [30, 20, 200]],
  ["race", 40_000, [50, 50, 100]],
  ["bomber", 20_000, [200, 1000]],
  ["voxel", 20_000, [50, 50]],
  process.env.SOAK ? ["voxel-pages", 18_000, [50_000, 500]] : ["voxel-pages", 9000, [20_000, 200]],
]) {
  test(`${game}: native code and wasm in Chromium and in Firefox agree after ${ticks} ticks`, async (t) => {
    const folder = scratchFolder();
    const native = JSON.parse(execFileSync(NATIVE, [game, String(ticks), folder], { encoding: "utf8" }));
    assert.ok(
      least.every((count, index) => native[index + 1] > count),
      `too quiet a match: ${native}`,
    );

    writeFileSync(path.join(folder, "index.html"), "<!doctype html>");
    writeFileSync(
      path.join(folder, "match.js"),
      `import load, { play } from "./parity.js";
      await load(await (await fetch("parity_bg.wasm")).arrayBuffer());
      postMessage([...play("${game}", ${ticks})]);`,
    );
    const host = await serveFolder(folder);
    t.after(host.stop);
    const inBrowsers = await Promise.all(
      browsers.map(async (browser) => {
        const page = await browser.newPage();
        t.after(() => page.close());
        await page.goto(host.url);
        // In a worker, which the browser's driver does not slow down with its debugger.
        return page.evaluate(() =>
          new Promise((onmessage, onerror) =>
            Object.assign(new Worker("match.js", { type: "module" }), { onmessage, onerror }),
          ).then(({ data }) => data),
        );
      }),
    );
    assert.deepEqual(inBrowsers, [native, native]);
  });
}
