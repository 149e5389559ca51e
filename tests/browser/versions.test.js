// A site exported by one release, on a relay of the next, whose rules differ.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { connection, heard, inPlay, stats, ticks, until, useArcade } from "./arcade.js";
import { VERSIONS, scratchFolder, serveFolder, startRelay } from "./harness.js";

const arcade = useArcade();

async function meet(t, { isOwners }) {
  const [relay, folder] = [await startRelay({ command: [VERSIONS, "serve", "--listen"] }), scratchFolder()];
  execFileSync(VERSIONS, ["export", folder, ...(isOwners ? ["--relay", relay.url] : [])]);
  const site = await serveFolder(folder);
  t.after(() => Promise.all([relay.stop(), site.stop()]));
  const page = await arcade.page();
  const fromRelay = [];
  page.on("request", (request) => request.url().startsWith(relay.url) && fromRelay.push(request.url()));
  await arcade.open({ name: "Ann", ...(!isOwners && { relay: relay.url }) }, { page, site: site.url });
  return { page, relay, fromRelay };
}

/** Units a tick, which is the version of the rules that the page runs. */
async function speed(page) {
  await inPlay(page);
  await page.keyboard.down("ArrowRight");
  await until(page, () => probe.stats().position.x > 0);
  await ticks(page, 30);
  const from = await stats(page);
  await ticks(page, 70);
  const to = await stats(page);
  return Math.round((to.position.x - from.position.x) / (to.tick - from.tick));
}

test("the owner's relay has newer rules: the page loads them from it, and plays with no desync", async (t) => {
  const { page } = await meet(t, { isOwners: true });
  await connection(page, "online");
  assert.equal(await speed(page), 2);
  assert.deepEqual([(await stats(page)).desyncs, await page.evaluate(() => probe.heard("error"))], [0, []]);
});

test("the parts of the HUD that the author has left out do not show, unless the page asks for them", async (t) => {
  const { page } = await meet(t, { isOwners: true });
  await inPlay(page);
  await page.locator(".badge").waitFor();
  assert.equal(await page.getByRole("button", { name: "People" }).count(), 0);
  await page.evaluate(() => probe.game().setAttribute("hud", "tools"));
  await page.getByRole("button", { name: "People" }).waitFor();
  await page.locator(".badge").waitFor({ state: "hidden" });
});

test("a link's relay has newer rules: no code comes from it, and the page offers its own rules offline", async (t) => {
  const { page, relay, fromRelay } = await meet(t, { isOwners: false });
  assert.equal((await heard(page, "error")).reason, "versions");
  assert.equal(
    await page.getByRole("link", { name: "Open the relay's page" }).getAttribute("href"),
    `${relay.url}?game=slide`,
  );
  await page.getByRole("button", { name: "Play offline" }).click();
  assert.deepEqual([await speed(page), fromRelay], [1, []]);
});
