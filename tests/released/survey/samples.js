// What the surveys give a relay to work on, and how they describe the JSON that comes back.

import { cpSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../../browser/harness.js";

export const testFile = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

/** Returns a data folder with rankings, a world and a course, so that no list in an answer is empty. */
export function sampleData() {
  const folder = scratchFolder();
  cpSync(testFile("fixtures/format-3.sqlite"), path.join(folder, "warpback.sqlite"));
  cpSync(testFile("course/files/bean.png"), path.join(folder, "courses/Bean.png"));
  return folder;
}

/** Lists the path of every key in `value`, alone and with its type. A null promises only its key. */
export function shape(name, value) {
  if (value === null) return [name];
  if (Array.isArray(value)) return [name, ...value.flatMap((item) => shape(`${name}[]`, item))];
  if (typeof value !== "object") return [name, `${name} is a ${typeof value}`];
  return [name, ...Object.entries(value).flatMap(([key, inner]) => shape(`${name}.${key}`, inner))];
}
