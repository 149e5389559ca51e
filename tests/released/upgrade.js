// A released page is open while today's relay takes over the released relay's port and data folder.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connection, eventually, heard } from "../browser/arcade.js";
import { freePort, scratchFolder, serveFolder, servePage, startRelay } from "../browser/harness.js";
import { assertPlays, elementHtml, visitor } from "./playing.js";

async function scriptOf(relay, game) {
  const site = await (await fetch(`${relay.url}site.json`)).json();
  return site.games.find(({ name }) => name === game).script;
}

/** Like `until`, in a page that may reload meanwhile. */
const acrossReloads = (page, check) => eventually(() => page.evaluate(check).catch(() => false), check);

/** A page that came from the relay takes any new build of its game, and keys that were held before are let go. */
async function awaitRebuiltGame(page, isRebuilt) {
  if (isRebuilt)
    await acrossReloads(page, () => !!probe.session() && probe.session() !== window.releasedSession);
}

/**
 * Declares a test for each place where a page can be open.
 *
 * `release.startRelay({ port, data })` starts the released relay, or something that stands in for it.
 * `release.exportSite(relay)` returns the folder of a released site that plays on that relay.
 */
export function testUpgrades(arcade, game, release) {
  const who = visitor(game, "upgrade");

  /**
   * `open` brings the page to the released relay. `awaitRules` waits until it runs the rules that it will stay with, and
   * is told whether today's relay has another build of the game. `loads` counts the page's reloads.
   */
  async function upgrade(t, open, awaitRules) {
    const [port, data] = [await freePort(), scratchFolder()];
    const released = await release.startRelay({ port, data });
    t.after(released.stop);
    const releasedScript = await scriptOf(released, game);
    const page = await arcade.page();
    await open(page, released.url);
    await connection(page, "online");
    await heard(page, "ready");
    await heard(page, "join");
    await page.evaluate(() => void (window.releasedSession = probe.session()));

    await released.stop();
    await connection(page, "reconnecting");
    let loads = 0;
    page.on("load", () => loads++);
    const today = await startRelay({ port, args: ["--data", data] });
    t.after(today.stop);

    const isRebuilt = (await scriptOf(today, game)) !== releasedScript;
    await awaitRules(page, isRebuilt);
    await assertPlays(page, today, who);
    return { page, loads, isRebuilt };
  }

  test(`${game}, open in the released relay's own page, plays on after the upgrade`, async (t) => {
    const open = (page, relay) => arcade.open(who, { page, site: relay });
    const { loads, isRebuilt } = await upgrade(t, open, awaitRebuiltGame);
    assert.equal(loads, isRebuilt ? 1 : 0);
  });

  test(`${game}, embedded from the released relay, plays on after the upgrade`, async (t) => {
    async function open(page, relay) {
      const html = `<script type="module" src="${relay}warpback.js"></script>${elementHtml(who)}`;
      await page.goto(await servePage(t, html));
    }
    const { loads } = await upgrade(t, open, awaitRebuiltGame);
    assert.equal(loads, 0, "an element must never reload its host");
  });

  test(`${game}, open in a site that the release exported, plays on after the upgrade`, async (t) => {
    async function open(page, relay) {
      const host = await serveFolder(release.exportSite(relay));
      t.after(host.stop);
      await arcade.open(who, { page, site: host.url });
    }
    // Such a site keeps its own build while the relay accepts its rules. If it is refused, it loads afresh first.
    const { page, loads } = await upgrade(t, open, (page) =>
      acrossReloads(page, () => probe.stats()?.connection === "online"),
    );
    const keptItsBuild = await page.evaluate(() => probe.session() === window.releasedSession);
    assert.equal(loads, keptItsBuild ? 0 : 1);
  });
}
