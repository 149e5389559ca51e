import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchBrowser, serveFolder } from "./harness.js";

const NATIVE = fileURLToPath(new URL("../../target/debug/parity", import.meta.url));

// Each match gives its checksum and then counts of what happened, which must reach these.
for (const [game, ticks, least] of [
  ["sumo", 100_000, [50, 50, 1000]],
  ["snake", 20_000, [50, 50, 1000]],
  ["race", 40_000, [50, 50, 100]],
  ["bomber", 20_000, [200, 1000]],
  ["voxel", 20_000, [50, 50]],
  ["voxel-pages", 18_000, [50_000, 500]],
]) {
  test(`${game}: wasm in Chromium and native code agree after ${ticks} ticks`, async (t) => {
    const folder = mkdtempSync(path.join(tmpdir(), "warpback-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const native = JSON.parse(execFileSync(NATIVE, [game, String(ticks), folder], { encoding: "utf8" }));
    assert.ok(least.every((count, index) => native[index + 1] > count), `too quiet a match: ${native}`);

    writeFileSync(path.join(folder, "index.html"), "<!doctype html>");
    const [host, browser] = await Promise.all([serveFolder(folder), launchBrowser()]);
    t.after(() => Promise.all([host.stop(), browser.close()]));
    const page = await browser.newPage();
    await page.goto(host.url);
    const inBrowser = await page.evaluate(async (match) => {
      const parity = await import("./parity.js");
      await parity.default({ module_or_path: await (await fetch("parity_bg.wasm")).arrayBuffer() });
      return [...parity.play(...match)];
    }, [game, ticks]);
    assert.deepEqual(inBrowser, native);
  });
}
