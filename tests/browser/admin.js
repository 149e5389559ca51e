// What tests do on the admin page.

import assert from "node:assert/strict";
import axe from "axe-core";
import { eventually } from "./arcade.js";
import { startRelay } from "./harness.js";

export const TOKEN = "the-admin-token-of-the-browser-tests";

/** Calls the admin API, to set a scene or to check what a page has done. */
export async function callAdmin(relay, path, body) {
  const response = await fetch(`${relay.url}api/admin/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${TOKEN}` },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  assert.ok(response.ok, `${path}: ${answer.error}`);
  return answer;
}

/** Starts a relay that lasts as long as the test, so that no test meets another's bans. */
export async function startAdminRelay(t, ...args) {
  const relay = await startRelay({ args: ["--admin-token", TOKEN, ...args] });
  t.after(relay.kill);
  return { ...relay, api: (path, body) => callAdmin(relay, path, body) };
}

export async function enterToken(page, token) {
  await page.locator("input[type=password]").fill(token);
  await page.keyboard.press("Enter");
}

export async function signIn(page, relay) {
  await page.goto(`${relay.url}admin`);
  await enterToken(page, TOKEN);
  await page.getByRole("navigation").waitFor();
  return page;
}

export const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name });
export const dialog = (page) => page.getByRole("dialog");
export const dialogButton = (page, name) => dialog(page).getByRole("button", { name });
export const rowWith = (page, hasText) => page.locator("main .row", { hasText });
export const toast = (page, hasText) => page.locator(".toast", { hasText }).waitFor();

/** Checks that what is on the screen fits its width, can be hit by a finger, and has no axe finding. */
export async function assertUsable(page, screen) {
  await page.evaluate(`if (!window.axe) { ${axe.source} }`);
  const faults = await page.evaluate(async (width) => {
    const { violations } = await window.axe.run({ preload: false });
    const boxes = [...document.querySelectorAll("html, dialog .body, .row, .card, .chat")];
    const targets = [...document.querySelectorAll("a, button, input, select, textarea")]
      .filter((node) => node.checkVisibility())
      .map((node) => node.closest("label") ?? node);
    const isSmall = ({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44;
    return [
      ...violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id} at ${target}`)),
      ...boxes
        .filter((box) => box.scrollWidth > Math.min(box.clientWidth, width))
        .map((box) => `${box.localName}.${box.className} overflows`),
      ...targets.filter(isSmall).map((node) => `“${node.textContent}” is too small`),
    ];
  }, page.viewportSize().width);
  assert.deepEqual(faults, [], `${screen}: ${faults.join("; ")}`);
}

/** Waits until a locator matches this many elements. */
export const counts = (locator, count) =>
  eventually(async () => (await locator.count()) === count, `${count} of ${locator}`);
