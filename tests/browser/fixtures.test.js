// What browsers have stored opens whole. A fixture is never changed: a new format gets one beside it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { heard, inPlay, shown, stats, until, useArcade } from "./arcade.js";

const arcade = useArcade();
const FIXTURE = readFileSync(new URL("../fixtures/browser-1.json", import.meta.url), "utf8");

async function returningVisitor(query) {
  const page = await arcade.page({ viewport: { width: 660, height: 430 } });
  await page.goto(`${arcade.relay.url}healthz`);
  await page.evaluate(
    async ({ local, session, worlds }) => {
      Object.assign(localStorage, local);
      Object.assign(sessionStorage, session);
      const opening = indexedDB.open("warpback", 1);
      opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("worlds");
        for (const [key, [part, bytes]] of worlds) store.put([part, Uint8Array.from(bytes)], key);
      };
      await new Promise((resolve) => (opening.onsuccess = resolve));
      opening.result.close();
    },
    JSON.parse(FIXTURE.replaceAll("RELAY", arcade.relay.url)),
  );
  return arcade.open(query, { page });
}

test("a name, the mute switch, a seat and a best score", async () => {
  const page = await returningVisitor({ game: "sumo", room: "friends", seats: 1 });
  assert.equal((await heard(page, "join")).name, "力士");
  await inPlay(page);
  await page.keyboard.down("ArrowRight");
  await shown(page, "Score 612.5");
  assert.equal(
    await page.getByRole("button", { name: "Mute", pressed: true, includeHidden: true }).count(),
    1,
  );
  await arcade.open({ game: "sumo" }, { page });
  assert.equal(await page.getByLabel("Your name").inputValue(), "Ann");
});

test("a best lap", async () => {
  const page = await returningVisitor({ game: "race", name: "Ann", offline: "" });
  await heard(page, "ready");
  await page.keyboard.press("KeyR");
  await shown(page, "0:31.13");
});

test("an owner's key", async () => {
  const page = await returningVisitor({});
  const greeting = new Promise((resolve) =>
    page.on("websocket", (socket) => socket.on("framesent", resolve)),
  );
  await arcade.open({ game: "voxel", room: "castle", name: "Ann" }, { page });
  assert.ok((await greeting).payload.includes("0123456789abcdef0123456789abcdef"));
});

test("an offline world, with its edits", async () => {
  const page = await returningVisitor({ game: "voxel", room: "castle", name: "Ann", offline: "" });
  await until(page, () => probe.stats()?.position);
  // The land round the start is built up to a platform, far above any hill.
  assert.equal((await stats(page)).position.y, JSON.parse(FIXTURE).platform);
});
