// Every game of the real released binary, in every form, on today's relay. `tests/released/run` runs this.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import { GAMES, useArcade } from "../browser/arcade.js";
import { scratchFolder, serveFolder, startRelay } from "../browser/harness.js";
import { assertPlays, elementHtml, visitor } from "./playing.js";
import { testRollingUpgrade } from "./rolling.js";
import { testUpgrades } from "./upgrade.js";

const arcade = useArcade();
const RELEASED = process.env.RELEASED_BIN;

// Each relay and each scratch folder adds an exit listener, and this file makes many.
process.setMaxListeners(200);

const release = {
  startRelay({ port, data }) {
    return startRelay({ port, command: [RELEASED, "serve", "--data", data, "--listen"] });
  },
  exportSite(relay, ...flags) {
    const folder = path.join(scratchFolder(), "site");
    execFileSync(RELEASED, ["export", folder, "--relay", relay, ...flags]);
    return folder;
  },
};

async function host(t, folder) {
  const server = await serveFolder(folder);
  t.after(server.stop);
  return server.url;
}

/** Installs the packed package in a new Vite project, and returns the folder that Vite builds. */
async function bundle(packageFolder, who) {
  const root = scratchFolder();
  const npm = (...args) => execFileSync("npm", args, { cwd: root, encoding: "utf8" }).trim();
  const script = `<script type="module">import "warpback";</script>`;
  writeFileSync(path.join(root, "package.json"), `{ "private": true, "type": "module" }`);
  writeFileSync(path.join(root, "index.html"), `<!doctype html>${elementHtml(who)}${script}`);
  npm("install", "--offline", "--no-audit", "--no-fund", `./${npm("pack", "--silent", packageFolder)}`);
  await build({ root, base: "./", logLevel: "error" });
  return path.join(root, "dist");
}

/** Each exports the site in one form, and returns the address of its page. */
const FORMS = {
  folder: (t, relay) => host(t, release.exportSite(relay)),
  file: (t, relay) => `${pathToFileURL(release.exportSite(relay, "--single-file"))}/index.html`,
  package: async (t, relay, who) => host(t, await bundle(release.exportSite(relay, "--npm"), who)),
};

for (const game of GAMES) {
  for (const [form, publish] of Object.entries(FORMS)) {
    test(`${game}, exported by the release as a ${form}, plays on today's relay`, async (t) => {
      const who = visitor(game, form);
      const site = await publish(t, arcade.relay.url, who);
      await assertPlays(await arcade.open(who, { site }), arcade.relay, who);
    });
  }
  testUpgrades(arcade, game, release);
}

testRollingUpgrade(arcade, RELEASED);
