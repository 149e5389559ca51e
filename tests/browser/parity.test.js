import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchBrowser, serveFolder } from "./harness.js";

const NATIVE = fileURLToPath(new URL("../../target/debug/parity", import.meta.url));

for (const [game, ticks] of [["sumo", 100_000], ["snake", 20_000]]) {
  test(`${game}: wasm in Chromium and native code agree after ${ticks} ticks of a full room`, async (t) => {
    const folder = mkdtempSync(path.join(tmpdir(), "warpback-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const native = JSON.parse(execFileSync(NATIVE, [game, String(ticks), folder], { encoding: "utf8" }));
    const [, joins, leaves, hits] = native;
    assert.ok(joins > 50 && leaves > 50 && hits > 1000, `too quiet a match: ${native}`);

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
