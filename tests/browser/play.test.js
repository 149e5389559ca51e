import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  connection,
  eventually,
  heard,
  inPlay,
  inward,
  nudge,
  rest,
  say,
  shown,
  stats,
  ticks,
  until,
  useArcade,
} from "./arcade.js";
import { startRelay } from "./harness.js";

const arcade = useArcade();

async function addDelay(page, ms) {
  await page.keyboard.press("KeyN");
  await page.getByRole("slider", { name: "Delay" }).fill(`${ms}`);
  await until(page, (ms) => probe.stats().rtt_ms >= ms * 0.9, ms);
}

test("two pages see each other move and collide", async () => {
  const [ann, bob] = await arcade.pair();
  const bobWas = (await stats(bob)).position;
  const annIs = await nudge(ann);
  await until(bob, (place) => probe.distance(probe.row("Ann").position, place) < 0.01, annIs);

  // Bob touches nothing, so only a hit can move him.
  await ann.evaluate(async (target) => {
    const deadline = probe.stats().tick + 900;
    while (probe.distance(probe.row("Bob").position, target) < 1 && probe.stats().tick < deadline) {
      const me = probe.stats().position;
      const gap = probe.distance(me, target);
      probe.session().stick((target.x - me.x) / gap, (target.y - me.y) / gap);
      await probe.frame();
    }
    probe.session().release();
  }, bobWas);
  await until(
    bob,
    (was) => probe.heard("gameover").length || probe.distance(probe.stats().position ?? was, was) > 10,
    bobWas,
  );
  for (const page of [ann, bob]) assert.equal((await stats(page)).desyncs, 0);
});

test("a key press shows in the next tick under 200 ms of delay", async () => {
  const page = await arcade.play();
  // A newcomer's ball lands at the first touch of the controls.
  await page.keyboard.down("Space");
  await until(page, () => probe.stats().score > 0);
  await page.keyboard.up("Space");
  await addDelay(page, 200);
  await rest(page);
  const { arrow, sign } = await inward(page);
  const [before, after] = await page.evaluate((code) => {
    const nextTick = () => {
      const { tick } = probe.stats();
      for (let frames = 0; frames < 100 && probe.stats().tick === tick; frames++) probe.step(4);
      return probe.stats();
    };
    const before = nextTick();
    probe.key("keydown", { code });
    return [before, nextTick()];
  }, arrow);
  assert.equal(after.tick, before.tick + 1);
  assert.equal(Math.sign(after.position.x - before.position.x), sign);
});

test("a forced warp fires its event and its cue", async () => {
  const page = await arcade.play();
  await page.keyboard.press("KeyN");
  await page.getByRole("slider", { name: "Threshold" }).waitFor();
  const { arrow } = await inward(page);
  const { calm, flash } = await page.evaluate(async (code) => {
    const canvas = probe.find("canvas");
    probe.paintsAlways = true;
    const teal = () => {
      const [red, green] = canvas.getContext("2d").getImageData(2, canvas.height / 2, 1, 1).data;
      return green - red;
    };
    const calm = teal();
    probe.find(".switches button").click();
    probe.key("keydown", { code });
    const deadline = probe.stats().tick + 300;
    while (!probe.heard("warp").length && probe.stats().tick < deadline) await probe.frame();
    probe.key("keyup", { code });
    const first = teal();
    await probe.frame();
    return { calm, flash: Math.max(first, teal()) };
  }, arrow);
  assert.ok((await heard(page, "warp")).drift > 0);
  assert.ok((await stats(page)).warps >= 1);
  assert.ok(flash > calm + 20, `the edge went from ${calm} to ${flash}`);
});

test("a fall shows the game-over card and keeps the best score; Enter plays again", async () => {
  const page = await arcade.play();
  await heard(page, "score");
  await page.keyboard.down("ArrowUp");
  const result = await heard(page, "gameover");
  await page.keyboard.up("ArrowUp");
  await shown(page, result.headline);
  await shown(page, "New personal best!");
  assert.deepEqual(await page.evaluate(() => JSON.parse(localStorage["warpback.best.sumo"])), {
    v: 1,
    score: result.score,
  });

  await page.keyboard.press("Enter");
  await inPlay(page);
  await page.locator(".over").waitFor({ state: "detached" });
});

test("a reload after a fall still offers to play again", async () => {
  const page = await arcade.play();
  await page.keyboard.down("ArrowUp");
  await heard(page, "gameover");
  await page.keyboard.up("ArrowUp");
  await page.reload();
  await page.getByRole("button", { name: "Again" }).click();
  await inPlay(page);
});

test("the name prompt lies over the live room, and both sides hear of the join", async () => {
  const ann = await arcade.play({ room: "dojo", seats: 4 });
  const page = await arcade.open({ room: "dojo" });
  await until(page, () => probe.row("Ann") && probe.heard("ready").length);
  const { connection, position, players } = await stats(page);
  assert.deepEqual({ connection, position, players }, { connection: "online", position: null, players: 1 });

  await page.keyboard.type("Tom N");
  await page.keyboard.press("Enter");
  await until(page, () => probe.heard("join").some(({ name, you }) => name === "Tom N" && you));
  await until(ann, () => probe.heard("join").some(({ name, you }) => name === "Tom N" && !you));
  await shown(ann, "Tom N joined");
  await page.locator("tr.you", { hasText: "Tom N" }).waitFor();
});

test("watching creates no room, and follows one that opens later", async () => {
  const find = async () => (await arcade.relay.rooms()).find(({ room }) => room === "later");
  const page = await arcade.open({ room: "later", spectate: "" });
  await shown(page, "Nobody is playing here yet");
  await until(page, () => probe.stats().tick > 10);
  assert.equal(await find(), undefined);

  await arcade.play({ room: "later" });
  await shown(page, "Watching");
  await eventually(async () => (await find()).spectators === 1);
});

test("a full room says so, and can be watched", async () => {
  const ann = await arcade.play({ room: "tiny" });
  const page = await arcade.open({ room: "tiny", name: "Bob" });
  assert.equal((await heard(page, "error")).reason, "full");
  await shown(page, "This room is full.");
  await page.getByRole("button", { name: "Watch" }).click();
  await until(page, () => probe.row("Ann"));

  // On a small screen, the line that says so leaves room for the chat.
  await page.setViewportSize({ width: 390, height: 664 });
  await say(ann, "wait your turn");
  await shown(page, "wait your turn");
  await shown(page, "This room is full.");
});

test("the invite link names the room, with or without a clipboard", async () => {
  const page = await arcade.page({ permissions: ["clipboard-read", "clipboard-write"] });
  await arcade.play({ room: "" }, { page });
  const invite = page.getByRole("button", { name: "Copy invite link" });
  await invite.click();
  await shown(page, "Invite link copied.");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(link, `${arcade.relay.url}?game=sumo&room=public-1`);

  await page.getByRole("button", { name: "Close" }).click();
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await invite.click();
  assert.equal(await page.getByLabel("Copy this link").inputValue(), link);
});

test("the room field moves the player to a named room", async () => {
  const page = await arcade.play();
  await page.getByLabel("Room name").fill("friends");
  await page.keyboard.press("Enter");
  await page.locator(".badge", { hasText: "friends" }).waitFor();
  assert.equal(new URL(page.url()).searchParams.get("room"), "friends");
});

test("the net panel works offline, and its settings outlive a session", async () => {
  const page = await arcade.play({ offline: "" });
  await addDelay(page, 200);
  await until(page, () => /^[1-9]\d* B\/s/.test(probe.find(".net dl > :nth-child(3) dd").textContent));

  await page.getByLabel("Room name").fill("elsewhere");
  await page.evaluate(() => (probe.events.length = 0));
  await page.keyboard.press("Enter");
  await inPlay(page);
  assert.equal(await page.getByRole("slider", { name: "Delay" }).inputValue(), "200");
  await until(page, () => probe.stats().rtt_ms >= 180);
});

test("simulated lag is marked in the badge after the panel closes", async () => {
  const page = await arcade.play();
  await addDelay(page, 250);
  await page.getByRole("button", { name: "Close" }).click();
  await page.locator(".net").waitFor({ state: "hidden" });
  await page.locator(".badge", { hasText: "+250 ms" }).waitFor();
});

test("the net panel draws the relay's ghost", async () => {
  const page = await arcade.play({}, { page: await arcade.page({ viewport: { width: 1100, height: 680 } }) });
  const teal = () =>
    page.evaluate(() => {
      const canvas = probe.find("canvas");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4)
        count += Math.hypot(data[at] - 0x3d, data[at + 1] - 0xdb, data[at + 2] - 0xc4) < 12;
      return count;
    });
  // The scenery has some teal too, so this compares one view with and without, once the camera has settled.
  await page.keyboard.press("KeyN");
  await ticks(page, 60);
  await page.evaluate(() => (probe.paintsAlways = true));
  const ghost = page.getByLabel("Relay's ghost");
  await eventually(async () => {
    const counts = [];
    for (const on of [false, true, false]) {
      await ghost.setChecked(on);
      await ticks(page, 6);
      counts.push(await teal());
    }
    return counts[1] > Math.max(counts[0], counts[2]) + 100;
  }, "a ghost that comes and goes");
});

test("the name from the prompt is carried to another room and another game", async () => {
  const page = await arcade.open({ room: "first", seats: 1 });
  await page.getByLabel("Your name").fill("Ann");
  await page.keyboard.press("Enter");
  await inPlay(page);
  await page.getByLabel("Room name").fill("second");
  await page.keyboard.press("Enter");
  await page.locator(".badge", { hasText: "second" }).waitFor();
  await until(page, () => probe.me()?.name === "Ann");
  await page.getByRole("button", { name: "Snake" }).click();
  await until(page, () => probe.heard("ready").at(-1).game === "snake" && probe.me()?.name === "Ann");
});

test("an invitation to a full public room says where it led", async (t) => {
  const relay = await startRelay();
  t.after(relay.stop);
  const page = await arcade.page({ viewport: { width: 320, height: 360 } });
  // A seat is kept for a while after its page has gone, so one page that forgets its id can fill the room.
  await page.addInitScript(() => localStorage.clear());
  for (let guest = 1; guest <= 9; guest++) {
    await arcade.open({ room: "public-1", name: `Guest ${guest}` }, { page, site: relay.url });
    await connection(page, "online");
  }
  await shown(page, "“public-1” is full or away, so you are in “public-2”.");
});

test("the scoreboard keeps people before bots, and shows the ranks it is given", async () => {
  const page = await arcade.play({ offline: "" }, { page: await arcade.page(PHONE) });
  await page.evaluate(() => {
    const row = (rank, name, more) => ({ rank, name, score: 1, tally: 0, colour: "red", ...more });
    const bots = [1, 2, 3, 4, 5, 6].map((rank) => row(rank, `Bot ${rank}`, { bot: true }));
    probe.session().scoreboard = () => [
      ...bots,
      row(70, "Bob", { bot: false }),
      row(null, "Ann", { bot: false, you: true }),
    ];
  });
  await shown(page, "Bob");
  assert.deepEqual(await page.locator(".score-line bdi").allTextContents(), ["Bob", "Ann"]);
  await page.setViewportSize({ width: 390, height: 250 });
  await page.getByRole("button", { name: "Scoreboard" }).tap();
  const ranks = () => page.locator(".board td:first-child").allTextContents();
  await eventually(async () => (await ranks()).length);
  assert.match((await ranks()).join(), /^1,(2,(3,)?)?70,–$/);
});

test("joins go untold in a crowd", async () => {
  const page = await arcade.play({ room: "crowd", seats: 2 });
  await page.evaluate(() => {
    const session = probe.session();
    const stats = session.stats.bind(session);
    session.stats = () => ({ ...stats(), players: 17 });
  });
  await arcade.open({ room: "crowd", name: "Bob" });
  await until(page, () => probe.heard("join").some(({ name }) => name === "Bob"));
  assert.equal(await page.locator(".log p").count(), 0);
});
