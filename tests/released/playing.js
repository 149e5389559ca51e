// Plays a game through keys, `stats()` and events alone, which the released page and today's have in common.

import assert from "node:assert/strict";
import { connection, eventually, heard, inPlay, stats, until } from "../browser/arcade.js";

/** The room sends checksums, and this is long enough for a page that is out of step to fail one. */
const CHECKED_TICKS = 120;

/** One seat keeps bots out of the games that allow it, so only the keys can move the player. */
export const visitor = (game, room) => ({ game, room, name: "Ann", seats: 1, "turn-seconds": 120 });

export function elementHtml(attributes) {
  const written = Object.entries(attributes).map(([name, value]) => `${name}="${value}"`);
  return `<warpback-game ${written.join(" ")}></warpback-game>`;
}

const position = async (page) => (await stats(page)).position;

async function waitTicks(page, count) {
  const { tick } = await stats(page);
  await until(page, (goal) => probe.stats().tick >= goal, tick + count);
}

/** Holds a key until the player has gone some way over the ground. */
async function travel(page, key, distance) {
  await inPlay(page);
  const from = await position(page);
  await page.keyboard.down(key);
  await eventually(async () => {
    const now = await position(page);
    return now && Math.hypot(now.x - from.x, now.y - from.y, now.z - from.z) > distance;
  }, `${key} to move the player`);
  await page.keyboard.up(key);
  await waitTicks(page, CHECKED_TICKS);
}

const PLAYS = {
  /** The room ends a run, so the game over shows that the keys reached it. */
  async sumo(page) {
    await inPlay(page);
    await waitTicks(page, CHECKED_TICKS);
    await page.keyboard.down("ArrowRight");
    await heard(page, "gameover");
    await page.keyboard.up("ArrowRight");
  },

  /** A snake moves by itself, so the keys must turn it round. A bot may end its life before that. */
  async snake(page) {
    const heading = async () => {
      const from = await position(page);
      await waitTicks(page, 5);
      const to = await position(page);
      return from && to ? Math.atan2(to.y - from.y, to.x - from.x) : NaN;
    };
    await eventually(async () => {
      if (!(await position(page))) await page.keyboard.press("Enter");
      const before = await heading();
      await page.keyboard.down("ArrowLeft");
      await waitTicks(page, 30);
      await page.keyboard.up("ArrowLeft");
      return Math.cos((await heading()) - before) < 0.5;
    }, "the snake to turn");
    await waitTicks(page, CHECKED_TICKS);
  },

  race: (page) => travel(page, "ArrowUp", 10),

  /** Space takes a bot as the opponent. Each move is a tick, so the second tick is the bot's answer. */
  async bomber(page) {
    await until(page, () => probe.stats().players === 1);
    await page.keyboard.press("Space");
    await inPlay(page);
    const before = await stats(page);
    await page.keyboard.press("ArrowUp");
    await until(page, (goal) => probe.stats().tick >= goal, before.tick + 2);
    assert.equal((await position(page)).y, before.position.y - 1);
  },

  /** The player jumps while they walk, because the land in front may rise. */
  async voxel(page) {
    await page.keyboard.down("Space");
    await travel(page, "KeyW", 3);
    await page.keyboard.up("Space");
  },
};

/** Waits until the page has a seat in `room` on this relay, and plays there with no desync and no error. */
export async function assertPlays(page, relay, { game, room }) {
  const isSeated = (listed) => listed.game === game && listed.room === room && listed.players === 1;
  await eventually(async () => (await relay.rooms()).some(isSeated), `a player in ${game}'s room ${room}`);
  await connection(page, "online");
  await heard(page, "ready");
  await page.locator("warpback-game").focus();
  await PLAYS[game](page);
  const now = await stats(page);
  const errors = await page.evaluate(() => probe.heard("error"));
  assert.deepEqual([now.connection, now.desyncs, errors], ["online", 0, []]);
}
