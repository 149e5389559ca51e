// The relay writes this module for each form of the site, in `relay/src/site/modules.rs`.

import type { Site } from "./wasm.js";

export const SITE: Site;

/** The arcade page's folder; null in a single file and in the npm package. */
export const HOME: URL | null;

/** Finds a stylesheet by its path from this folder, or a file that `SITE` names. */
export function locate(path: string): URL;
