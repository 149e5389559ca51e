// What tests do with replays: set a lap, open the viewer, and drop a file.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { eventually, inPlay, until, useTool } from "./arcade.js";
import { binary, scratchFolder } from "./harness.js";

/** Returns a data folder that lists the shortest course which can be raced, a ring. */
export function dataWithRing() {
  const data = scratchFolder();
  const isRoad = (x, y) => Math.abs(Math.hypot(x - 20, y - 20) - 15) < 2;
  const row = (y) => Array.from({ length: 41 }, (_, x) => Number(isRoad(x, y))).join("");
  mkdirSync(path.join(data, "courses"));
  writeFileSync(
    path.join(data, "courses", "Ring.txt"),
    Array.from({ length: 41 }, (_, y) => row(y)).join("\n"),
  );
  return data;
}

/** Takes a page that is in a race to the ring: in its room if that has a name, and otherwise in a new one or offline. */
export async function goToRing(page, where) {
  await useTool(page, "Courses");
  await page.getByRole("radio", { name: "Ring", exact: true }).check();
  await page.getByRole("button", { name: where }).click();
  await inPlay(page);
}

/** Gives the page `steer`, which aims the car at a point further round the ring. The ring runs clockwise. */
function installSteering() {
  const [centre, radius, lookAhead] = [87, 66, 0.35];
  let last = probe.stats().position;
  window.steer = () => {
    const at = probe.stats().position;
    if (!at || probe.distance(at, last) < 1) return;
    const bearing = Math.atan2(at.y - centre, at.x - centre) + lookAhead;
    const aim = { x: centre + radius * Math.cos(bearing), y: centre + radius * Math.sin(bearing) };
    const turn = Math.atan2(aim.y - at.y, aim.x - at.x) - Math.atan2(at.y - last.y, at.x - last.x);
    probe.session().stick(Math.max(-1, Math.min(3 * Math.sin(turn), 1)), 0);
    last = at;
  };
}

/** Drives round the ring until `isDone` says so in the page. An offline race can be `hurried`, on stepped time. */
export async function driveRing(page, isDone, { argument, hurried = false } = {}) {
  await page.getByRole("application").focus();
  await page.evaluate(installSteering);
  await page.keyboard.down("ArrowUp");
  await eventually(async () => {
    await page.evaluate(async (hurried) => {
      for (let frame = 0; frame < 20; frame++) {
        await (hurried ? probe.step(50) : probe.frame());
        window.steer();
      }
    }, hurried);
    return page.evaluate(isDone, argument);
  }, isDone);
  await page.keyboard.up("ArrowUp");
  if (hurried) await page.evaluate(() => probe.resume());
}

/** Runs `warpback sim --record`, and returns the file's bytes with what `sim` printed. */
export function record(game, ...flags) {
  const file = path.join(scratchFolder(), "match.warpreplay");
  const report = JSON.parse(
    execFileSync(binary(), ["sim", game, ...flags.map(String), "--record", file, "--json"]),
  );
  return { file, bytes: readFileSync(file), report };
}

/** Drops bytes on an element, as a file of this name. */
export const dropBytes = (target, bytes, name = "match.warpreplay") =>
  target.evaluate(
    async (element, [name, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name),
      );
      for (const type of ["dragover", "drop"])
        element.dispatchEvent(
          new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true }),
        );
    },
    [name, Buffer.from(bytes).toString("base64")],
  );

/** The tick that the viewer's bar is at. */
export const position = (page) =>
  page.locator(".replay [type=range]").evaluate((range) => range.valueAsNumber);

/** Waits until the viewer has verified its replay and is playing it. */
export async function playing(page) {
  await page.locator(".heading .verdict:not(.refused)").waitFor();
  const from = await position(page);
  await eventually(async () => (await position(page)) > from, "the replay to play");
}

/** Waits until the game's canvas has a text that matches. */
export const drawn = (page, pattern) =>
  until(
    page,
    (source) => probe.written().find(({ text }) => new RegExp(source).test(text))?.text,
    pattern.source,
  );
