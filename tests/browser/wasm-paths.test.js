// The wasm holds the path of every line that can panic, and every visitor downloads it.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { exportSite } from "./harness.js";

const WORKSPACE = fileURLToPath(new URL("../../", import.meta.url));
const BUILDERS_FOLDERS = [
  WORKSPACE,
  path.join(homedir(), ".cargo"),
  "registry/src/",
  "git/checkouts/",
  "toolchains/",
  // Cargo names a registry's folder after its host and a hash.
  /-[0-9a-f]{16}\//,
];

function assertAnonymous(site) {
  const files = readdirSync(site, { recursive: true }).filter((file) => file.endsWith(".wasm"));
  assert.notEqual(files.length, 0);
  for (const file of files) {
    const text = readFileSync(path.join(site, file), "latin1");
    const sources = text.match(/[ -~]+?\.rs/g).join("\n");
    const found = BUILDERS_FOLDERS.filter((folder) => sources.split(folder).length > 1);
    assert.deepEqual(found, [], file);
    assert.match(sources, /crates\/[\w-]+-\d+\.\d+\.\d+\/src\//, "a panic in a dependency still says where");
  }
}

test("the wasm names no folder of the machine that built it", () => assertAnonymous(exportSite()));

test("nor does the released wasm that is checked in", () => {
  assertAnonymous(path.join(WORKSPACE, "tests/released/0.1.0/site"));
});
