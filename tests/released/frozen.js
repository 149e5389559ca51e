// Finds what was recorded from the release.

import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../browser/harness.js";

const RELEASE = process.env.RELEASE ?? "0.1.0";

/** The site was exported with this as its `--relay`, because a test's port is not known until it runs. */
export const PLACEHOLDER_RELAY = "http://relay.example/";

export const frozen = (name) => fileURLToPath(new URL(`${RELEASE}/${name}`, import.meta.url));
export const readFrozen = (name) => JSON.parse(readFileSync(frozen(name), "utf8"));

/** Returns a copy of the released site that plays on `relay`. */
export function releasedSite(relay) {
  const folder = scratchFolder();
  cpSync(frozen("site"), folder, { recursive: true });
  for (const name of readdirSync(folder, { recursive: true })) {
    if (!/\.(js|json|html)$/.test(name)) continue;
    const file = path.join(folder, name);
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(PLACEHOLDER_RELAY, relay));
  }
  return folder;
}
