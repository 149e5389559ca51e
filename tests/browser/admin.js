// What tests do on the admin page, and to give a host or a moderator something to deal with.

import assert from "node:assert/strict";
import axe from "axe-core";
import { SignJWT } from "jose";
import { eventually, inPlay, stats, until } from "./arcade.js";
import { startRelay } from "./harness.js";

export const TOKEN = "the-admin-token-of-the-browser-tests";
export const TICKET_SECRET = "the-ticket-secret-of-the-browser-tests";

export function moderatorTicket(claims) {
  return new SignJWT({ sub: "mo", name: "Mo", role: "moderator", ...claims })
    .setProtectedHeader({ alg: "HS256" })
    .setExpirationTime("1h")
    .sign(new TextEncoder().encode(TICKET_SECRET));
}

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

/** Has a voxel player dig out the one block under them, and waits until that is in the world's history. */
export async function digHole(relay, room, page) {
  await inPlay(page);
  const ground = (await stats(page)).position.y;
  await page.evaluate(() => probe.session().look(0, 2));
  // A press does nothing until the ground has been streamed, or while the link seems stalled.
  await eventually(async () => {
    await page.keyboard.press("KeyQ");
    await until(page, (pressedAt) => probe.stats().tick > pressedAt + 60, (await stats(page)).tick);
    return (await stats(page)).position.y < ground;
  }, "a hole");
  await eventually(async () => (await callAdmin(relay, `versions?game=voxel&room=${room}`)).versions.length);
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
