// A released page is open while today's relay takes over the released relay's port and data folder.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connection, heard } from "../browser/arcade.js";
import { freePort, scratchFolder, serveFolder, servePage, startRelay } from "../browser/harness.js";
import { assertPlays, elementHtml, visitor } from "./playing.js";

async function scriptOf(relay, game) {
  const site = await (await fetch(`${relay.url}site.json`)).json();
  return site.games.find(({ name }) => name === game).script;
}

/**
 * Declares a test for each place where a page can be open.
 *
 * `release.startRelay({ port, data })` starts the released relay, or something that stands in for it.
 * `release.exportSite(relay)` returns the folder of a released site that plays on that relay.
 */
export function testUpgrades(arcade, game, release) {
  const who = visitor(game, "upgrade");

  /** `open` brings the page to the released relay. */
  async function upgrade(t, open, { isEmbedded = false } = {}) {
    const [port, data] = [await freePort(), scratchFolder()];
    const released = await release.startRelay({ port, data });
    t.after(released.stop);
    const releasedScript = await scriptOf(released, game);
    const page = await arcade.page();
    await open(page, released.url);
    await connection(page, "online");
    await heard(page, "ready");
    await heard(page, "join");

    await released.stop();
    await connection(page, "reconnecting");
    let loads = 0;
    page.on("load", () => loads++);
    const today = await startRelay({ port, args: ["--data", data] });
    t.after(today.stop);

    // An arcade page loads afresh once when its game has changed. An element must never reload its host.
    const reloads = !isEmbedded && (await scriptOf(today, game)) !== releasedScript;
    if (reloads && loads === 0) await page.waitForEvent("load");
    await assertPlays(page, today, who);
    assert.equal(loads, reloads ? 1 : 0);
  }

  test(`${game}, open in the released relay's own page, plays on after the upgrade`, (t) =>
    upgrade(t, (page, relay) => arcade.open(who, { page, site: relay })));

  test(`${game}, embedded from the released relay, plays on after the upgrade`, (t) => {
    const embed = async (page, relay) => {
      const html = `<script type="module" src="${relay}warpback.js"></script>${elementHtml(who)}`;
      await page.goto(await servePage(t, html));
    };
    return upgrade(t, embed, { isEmbedded: true });
  });

  test(`${game}, open in a site that the release exported, plays on after the upgrade`, (t) =>
    upgrade(t, async (page, relay) => {
      const host = await serveFolder(release.exportSite(relay));
      t.after(host.stop);
      await arcade.open(who, { page, site: host.url });
    }));
}
