// The options of our own games, and the lobbies of race and sumo.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, heard, inPlay, shown, stats, ticks, until, useArcade } from "./arcade.js";
import { scratchFolder, startRelay } from "./harness.js";

const arcade = useArcade();
const SMALL = { viewport: { width: 620, height: 400 } };
const lobby = (page) => page.getByRole("region", { name: "Lobby" });
const sayReady = (page) => lobby(page).getByRole("button", { name: "Ready" }).click();
const writes = (page, text) => until(page, (text) => probe.written().some((it) => it.text === text), text);
const scores = (page) =>
  page.evaluate(() =>
    Object.fromEntries(
      probe
        .session()
        .scoreboard()
        .map(({ name, score }) => [name, score]),
    ),
  );

async function enter(query, options = {}) {
  const page = await arcade.open(query, { page: await arcade.page(SMALL), ...options });
  await heard(page, "ready");
  return page;
}

/** Returns the pages of Ann, who makes a private room with these options, and of Bob, once both are in its lobby. */
async function meetInLobby(room, options) {
  const pages = [
    await enter({ ...room, name: "Ann", private: "", options }),
    await enter({ ...room, name: "Bob" }),
  ];
  for (const page of pages) await shown(page, "0 of 2 ready");
  return pages;
}

test("a private race starts from its lobby with the chosen laps and no bots, and a newcomer watches it", async () => {
  const room = { game: "race", room: "k3x-9bq" };
  const pages = await meetInLobby(room, "laps=5&bots=off");
  const [ann, bob] = pages;
  await ann.keyboard.down("ArrowUp");
  await sayReady(ann);
  await shown(bob, "1 of 2 ready");
  const grid = (await stats(ann)).position;
  // That is longer than the starting lights take.
  await ticks(ann, 240);
  assert.deepEqual((await stats(ann)).position, grid);

  await sayReady(bob);
  for (const page of pages) await lobby(page).waitFor({ state: "hidden" });
  await ann.keyboard.down("ArrowUp");
  await until(ann, (grid) => probe.distance(probe.stats().position, grid) > 20, grid);
  await writes(bob, "Lap 1/5");

  const cy = await enter({ ...room, name: "Cy" });
  await writes(cy, "Lap 1/5");
  assert.deepEqual(await scores(cy), { Ann: 0, Bob: 0 });
  for (const page of [ann, bob, cy]) assert.equal((await stats(page)).desyncs, 0);
});

test("a round of sumo ends with its winner's name, and the next has the newcomer who watched", async () => {
  const room = { game: "sumo", room: "m7m-7m7" };
  const pages = await meetInLobby(room, "bots=off&rounds=on");
  const [ann, bob] = pages;
  const cy = await arcade.page(SMALL);
  // Someone who has only just come counts as away until they touch a control, and could not win.
  await ann.keyboard.down("Space");
  for (const page of pages) await sayReady(page);
  await writes(bob, "2 left");
  await arcade.open({ ...room, name: "Cy" }, { page: cy });

  // Bob rolls straight away from Ann, so that he cannot take her with him.
  await bob.evaluate(() => {
    const [own, other] = [probe.stats().position, probe.row("Ann").position];
    const gap = probe.distance(own, other);
    probe.session().stick((own.x - other.x) / gap, (own.y - other.y) / gap);
  });
  assert.equal((await heard(ann, "gameover")).headline, "You win the round!");
  await shown(bob, "Ann wins the round");
  await bob.evaluate(() => probe.session().stick(0, 0));
  assert.deepEqual(await scores(bob), { Ann: 1, Bob: 0 });

  await shown(cy, "0 of 3 ready");
  for (const page of pages) await page.getByRole("button", { name: /again/i }).click();
  await shown(cy, "Starting in");
  await sayReady(cy);
  await writes(cy, "3 left");
  await until(cy, () => probe.me());
  assert.deepEqual(await scores(cy), { Ann: 1, Bob: 0, Cy: 0 });
  for (const page of [ann, bob, cy]) assert.equal((await stats(page)).desyncs, 0);
});

test("the front page's dialog offers snake's small arena first, which has few bots and a near wall", async () => {
  const page = await arcade.open({});
  await page.getByRole("article", { name: "Snake" }).getByRole("button", { name: "Private room" }).click();
  assert.equal(await page.getByRole("combobox", { name: "Arena" }).inputValue(), "small");
  await page.getByRole("button", { name: "Make the room" }).click();
  await page.getByRole("textbox", { name: "Your name" }).fill("Ann");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await inPlay(page);

  // A bot may be in the way of the wall, so the snake starts again until it gets there.
  await page.evaluate(() => probe.session().stick(1, 0));
  const last = await eventually(() =>
    page.evaluate(async () => {
      const before = probe.heard("gameover").length;
      let last = null;
      probe.session().again();
      while (probe.heard("gameover").length === before) {
        last = probe.stats().position ?? last;
        await probe.frame();
      }
      return probe.heard("gameover").at(-1).headline === "You hit the wall" && last;
    }),
  );
  assert.ok(Math.hypot(last.x, last.y) < 1200, JSON.stringify(last));
  assert.ok(Object.keys(await scores(page)).length <= 9);
  await page.evaluate(() => probe.session().again());
  await until(page, () => probe.written().some(({ text }) => /^Rank \d of [78]$/.test(text)));
  assert.equal((await stats(page)).desyncs, 0);
});

test("a world that was made without zombies has none when it is opened again", async (t) => {
  const world = { game: "voxel", room: "meadow", name: "Ann" };
  const args = ["--data", scratchFolder()];
  const first = await startRelay({ args });
  t.after(first.stop);
  const page = await enter({ ...world, options: "zombies=off" }, { site: first.url });
  await inPlay(page);
  await page.evaluate(() => probe.session().look(0, 2));
  await page.keyboard.down("KeyQ");
  await until(page, () => probe.me()?.tally > 0);
  await page.close();
  await first.stop();

  const second = await startRelay({ args });
  t.after(second.stop);
  await shown(await enter({ ...world, name: "Bob" }, { site: second.url }), "Zombies: off");
});
