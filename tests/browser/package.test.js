// The npm package, packed and then installed from its tarball into a new Vite project.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build, createServer } from "vite";
import { connection, inPlay, shown, until, useArcade, useTool } from "./arcade.js";
import { exportSite, freePort, scratchFolder, serveFolder } from "./harness.js";

const arcade = useArcade();
const TSC = fileURLToPath(new URL("../../node_modules/.bin/tsc", import.meta.url));
const GUIDE = readFileSync(new URL("../../docs/embedding.md", import.meta.url), "utf8");

test("the package has types, imports on a server, and plays in Vite's build and its dev server", async (t) => {
  const root = scratchFolder();
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: root, encoding: "utf8", stdio: "pipe" });
  const write = (name, text) => writeFileSync(path.join(root, name), text);
  write("package.json", `{ "private": true, "type": "module" }`);
  // In a full arena, a stray hit can knock a ball off before it has scored.
  write(
    "index.html",
    `<!doctype html><warpback-game game="sumo" name="Ann" room="vite" seats="2"></warpback-game><script type="module" src="main.ts"></script>`,
  );
  write("main.ts", GUIDE.split("```ts\n")[1].split("```")[0]);
  write(
    "wrong.ts",
    `import "warpback"; document.createElement("warpback-game").addEventListener("score", (event) => event.detail.drift);`,
  );
  const tarball = run("npm", "pack", "--silent", exportSite("--npm", "--relay", arcade.relay.url)).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);

  const check = (file) =>
    run(TSC, "--noEmit", "--strict", "--target", "es2022", "--moduleResolution", "bundler", file);
  assert.throws(
    () => check("main.ts") + check("wrong.ts"),
    ({ stdout }) => /^wrong.ts.+'drift' does not exist/.test(stdout),
  );
  run(process.execPath, "--input-type=module", "--eval", `import "warpback"`);

  await build({ root, base: "./", logLevel: "error" });
  const built = await serveFolder(path.join(root, "dist"), { prefix: "app/" });
  const dev = await (
    await createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: await freePort() } })
  ).listen();
  t.after(() => Promise.all([built.stop(), dev.close()]));
  for (const site of [built.url, dev.resolvedUrls.local[0]]) {
    const page = await arcade.open({}, { site });
    await inPlay(page);
    await connection(page, "online");
    await until(page, () => /^Score: \d/.test(document.title));
    await useTool(page, "Net panel");
    await shown(page, "Round trip");
    await page.evaluate(() => probe.game().remove());
  }
});
