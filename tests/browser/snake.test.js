import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, connection, eventually, heard, shown, stats, ticks, until, useArcade } from "./arcade.js";

const arcade = useArcade();
const play = (query, options) => arcade.play({ game: "snake", ...query }, options);
/** The turn from one heading to another, from -π to π. */
const turn = (from, to) => Math.atan2(Math.sin(to - from), Math.cos(to - from));

/** Bots may kill a snake at any time, so this starts again until `attempt` gives something truthy. */
function whileAlive(page, attempt) {
  return eventually(async () => {
    if ((await stats(page)).position) return attempt();
    await page.keyboard.press("Enter");
  }, attempt);
}

/** The snake's heading and units a tick over its next few ticks, or null if it dies in them. */
function motion(page) {
  return page.evaluate(async () => {
    const from = probe.stats();
    while (probe.stats().tick < from.tick + 6) await probe.frame();
    const to = probe.stats();
    if (!from.position || !to.position) return null;
    const heading = Math.atan2(to.position.y - from.position.y, to.position.x - from.position.x);
    return { heading, speed: probe.distance(from.position, to.position) / (to.tick - from.tick) };
  });
}

test("the snake heads for the mouse", async () => {
  const page = await play();
  const box = await page.locator(".play").boundingBox();
  for (const heading of [0, Math.PI / 2, -2.5]) {
    await whileAlive(page, async () => {
      for (const reach of [90, 100]) {
        await page.mouse.move(
          box.x + box.width / 2 + reach * Math.cos(heading),
          box.y + box.height / 2 + reach * Math.sin(heading),
        );
      }
      const moves = [await motion(page), await motion(page), await motion(page)];
      return moves.every((move) => move && Math.abs(turn(heading, move.heading)) < 0.1);
    });
  }
});

test("the left and right keys turn it", async () => {
  const page = await play();
  for (const [key, sign] of [
    ["ArrowRight", 1],
    ["ArrowLeft", -1],
  ]) {
    await page.keyboard.down(key);
    await whileAlive(page, async () => {
      const moves = [await motion(page), await motion(page), await motion(page)];
      return (
        moves.every(Boolean) &&
        [1, 2].every((at) => sign * turn(moves[at - 1].heading, moves[at].heading) > 0.25)
      );
    });
    await page.keyboard.up(key);
  }
});

test("a held mouse button dashes at twice the speed, once the snake has eaten", async () => {
  const page = await play();
  await page.mouse.move(400, 300);
  await page.mouse.down();
  await whileAlive(page, async () => (await motion(page))?.speed > 3.5);
});

test("on a phone a thumb steers, a death shows its card, and the button plays again", async () => {
  const page = await play(
    { offline: "" },
    { page: await arcade.page({ ...PHONE, viewport: { width: 320, height: 480 } }) },
  );
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 100, y: 300 }] });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 160, y: 300 }] });
  await whileAlive(page, async () => Math.abs((await motion(page))?.heading ?? 1) < 0.05);
  // Straight on ends at a body or the wall; the page's clock is hurried there.
  await page.evaluate(async () => {
    for (let frame = 0; frame < 1000 && probe.stats().position; frame++) await probe.step(100);
  });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await shown(page, (await heard(page, "gameover")).headline);
  await page.getByRole("button", { name: "Again" }).tap();
  await until(page, () => probe.step(50) ?? probe.stats().position);
});

test("two pages in one room list each other and stay in step", async () => {
  const pages = [await play({ room: "pit" }), await play({ room: "pit", name: "Bob" })];
  for (const page of pages) await until(page, () => probe.stats().players === 2);
  await shown(pages[0], "Bob joined");
  for (const [index, friend] of ["Bob", "Ann"].entries())
    await pages[index].locator(".board").getByText(friend).waitFor();
  for (const page of pages) await page.keyboard.down("ArrowLeft");
  await ticks(pages[0], 240);
  for (const page of pages) {
    const { connection, players, desyncs } = await stats(page);
    assert.deepEqual({ connection, players, desyncs }, { connection: "online", players: 2, desyncs: 0 });
  }
});

test("offline has the full field, with ten bots in the lead", async () => {
  const page = await play(
    { offline: "" },
    { page: await arcade.page({ viewport: { width: 720, height: 760 } }) },
  );
  await eventually(async () => (await page.locator(".board .bot").count()) === 10, "ten leaders");
  for (const name of await page.locator(".board .bot bdi").allTextContents()) assert.match(name, /^NPC \d+$/);
  await whileAlive(page, async () => Math.abs((await motion(page))?.speed - 2) < 0.1);
  await whileAlive(page, () => page.evaluate(() => probe.me()?.rank > 10));
  assert.equal((await stats(page)).desyncs, 0);
});

test("each game's wasm is loaded only when it is chosen", async () => {
  const page = await arcade.page();
  const loaded = [];
  page.on(
    "request",
    (request) => request.url().endsWith(".wasm") && loaded.push(request.url().match(/snake|sumo/)[0]),
  );
  await play({}, { page });
  assert.deepEqual(loaded, ["snake"]);
  await page.getByRole("button", { name: "Sumo" }).click();
  await until(page, () => probe.heard("ready").at(-1).game === "sumo");
  assert.deepEqual(loaded, ["snake", "sumo"]);
});

test("a spectator watches, and a hidden tab is back in step within a second", async () => {
  const page = await play({ room: "watched" });
  const watcher = await arcade.open({ game: "snake", room: "watched", spectate: "" });
  await connection(watcher, "online");
  await heard(watcher, "ready");
  await shown(watcher, "NPC");
  const { position, players } = await stats(watcher);
  assert.deepEqual({ position, players }, { position: null, players: 1 });

  await page.evaluate(() => probe.hide(true));
  await ticks(watcher, 300);
  const took = await page.evaluate(
    async (tick) => {
      const start = performance.now();
      probe.hide(false);
      while (probe.stats().tick < tick && performance.now() < start + 5000) await probe.frame();
      return performance.now() - start;
    },
    (await stats(watcher)).tick,
  );
  assert.ok(took < 1000, `it took ${took} ms`);
  await whileAlive(page, async () => Math.abs((await motion(page))?.speed - 2) < 0.1);
  for (const each of [page, watcher]) assert.equal((await stats(each)).desyncs, 0);
});
