// What tests do with race courses: bring them, drop them, draw them, and see which is chosen.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { swipe } from "./arcade.js";

export const sample = (name) => fileURLToPath(new URL(`../course/files/${name}`, import.meta.url));

/** The rows of a table of samples, without its header. */
export const table = (name) =>
  readFileSync(sample(name), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));

/** Picks a sample in the open panel, under any name. */
export const bring = (page, file, name = file.split("/").at(-1)) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer: readFileSync(sample(file)) });

/** Drops a sample on an element. Returns whether the page kept the browser from opening it. */
export const drop = (target, name) =>
  target.evaluate(
    (element, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      const options = { dataTransfer, bubbles: true, cancelable: true, composed: true };
      return ["dragover", "drop"].every((type) => !element.dispatchEvent(new DragEvent(type, options)));
    },
    [name, [...readFileSync(sample(name))]],
  );

/** The headings and the names in the open panel's list, with a star before the one that is chosen. */
export const listed = (page) =>
  page
    .locator(".tiles > *")
    .evaluateAll((all) =>
      all.map((each) => `${each.querySelector(":checked") ? "*" : ""}${each.textContent}`),
    );

/** Shapes for the pad. Each gives the point for an angle, within a square from -1 to 1. */
export const bean = (angle) => {
  const radius = 0.75 + 0.2 * Math.sin(3 * angle);
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
};
export const eight = (angle) => [0.9 * Math.cos(angle), 0.8 * Math.sin(2 * angle)];

/** Draws a shape on the pad in one stroke, from one share of a turn to another, with a finger or the mouse. */
export async function draw(page, shape, { from = 0, to = 0.96, isTouch = false } = {}) {
  const { x, y, width, height } = await page.locator(".draw canvas").boundingBox();
  const points = Array.from({ length: 31 }, (_, step) => {
    const [across, down] = shape(2 * Math.PI * (from + ((to - from) * step) / 30));
    return [x + (width / 2) * (1 + 0.9 * across), y + (height / 2) * (1 + 0.9 * down)];
  });
  if (isTouch) return swipe(page, ...points);
  await page.mouse.move(...points[0]);
  await page.mouse.down();
  for (const point of points) await page.mouse.move(...point);
  await page.mouse.up();
}

/** Returns a list that fills with the kinds of course module that the page downloads. */
export function watchModules(page) {
  const kinds = [];
  page.on("request", (request) =>
    kinds.push(
      ...(request
        .url()
        .match(/\/(import|svg|pad)-\w+\.wasm/)
        ?.slice(1) ?? []),
    ),
  );
  return kinds;
}
