// The browser's Back and Forward, with the cache that keeps a page alive for them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connection, eventually, heard, inPlay, until, useArcade } from "./arcade.js";

const arcade = useArcade({ keepsPagesForBack: true });

/** Playwright loses track of a page that comes from the cache, so this waits on the page itself. */
async function travel(page, steps, search) {
  await page.evaluate((steps) => history.go(steps), steps);
  await eventually(
    () => page.evaluate((search) => new RegExp(search).test(location.search), search).catch(() => false),
    search,
  );
}

test("Back leaves the room at once, and Forward rejoins", async () => {
  const bob = await arcade.play({ room: "", name: "Bob" });
  const page = await arcade.open({});
  await page.getByRole("article", { name: "Sumo" }).getByRole("link", { name: "Quick match" }).click();
  await page.getByLabel("Your name").fill("Ann");
  await page.keyboard.press("Enter");
  await until(bob, () => probe.row("Ann"));
  await page.evaluate(() => (window.isKept = true));
  // A seat that is only kept for a lost connection would be marked as away first.
  await bob.evaluate(() => setInterval(() => (window.wasAway ||= probe.row("Ann")?.away), 50));

  await travel(page, -1, "^\\??$");
  assert.equal((await heard(bob, "leave")).name, "Ann");
  assert.ok(!(await bob.evaluate(() => window.wasAway)));

  await travel(page, 1, "sumo");
  assert.ok(await page.evaluate(() => window.isKept), "the page came from the cache");
  await connection(page, "online");
  await inPlay(page);
  await until(bob, () => probe.row("Ann"));
});

test("the private-room dialog is closed after Back", async () => {
  const page = await arcade.open({});
  await page.getByRole("article", { name: "Sumo" }).getByRole("button", { name: "Private room" }).click();
  await page.evaluate(() => (window.isKept = true));
  await page.getByRole("button", { name: "Make the room" }).click();
  await heard(page, "ready");
  await travel(page, -1, "^\\??$");
  assert.deepEqual(
    await page.evaluate(() => [window.isKept, document.querySelectorAll("dialog[open]").length]),
    [true, 0],
  );
});
