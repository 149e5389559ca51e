// Who is who: player ids, the people panel, and a private room's owner.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  eventually,
  heard,
  inPlay,
  say,
  seated,
  shown,
  stats,
  until,
  useArcade,
  useTool,
} from "./arcade.js";
import { startRelay } from "./harness.js";

const arcade = useArcade();
const panel = (page) => page.getByRole("region", { name: "People" });
const row = (page, name) => panel(page).getByRole("group", { name, exact: true });
const chatLines = (page) => page.locator(".log p:not(.system)").allTextContents();
const identified = (page) =>
  until(page, () => probe.stats()?.player && probe.heard("ready").length && probe.stats());

let codes = 0;
/** Returns the query of a new private room of sumo, and its owner's page with the people panel open. */
async function privateRoom(options) {
  const room = { game: "sumo", room: `k${2 + codes++}x-9bq`, seats: 4 };
  const ann = await arcade.open({ ...room, name: "Ann", private: "" }, { page: await arcade.page(options) });
  await seated(ann);
  await useTool(ann, "People");
  return [room, ann];
}

async function join(query, page) {
  page = await arcade.open(query, { page });
  await identified(page);
  return page;
}

async function sendOut(page, name, { withNetwork = false } = {}) {
  await row(page, name).getByRole("button", { name: "Send out" }).click();
  const question = page.getByRole("alertdialog", { name: `Send out: ${name}` });
  if (withNetwork) await question.getByRole("checkbox", { name: "Also bar their network" }).check();
  await question.getByRole("button", { name: "Send out" }).click();
}

async function giveName(page, name) {
  await page.getByRole("textbox", { name: "Your name" }).fill(name);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  return until(page, () => probe.stats()?.seat !== null && probe.stats().player && probe.stats());
}

test("a browser has one id for each relay, two windows get two seats, and a reopened tab gets its seat back", async (t) => {
  const query = { game: "sumo", name: "Ann" };
  const first = await join(query);
  const second = await join(query, await first.context().newPage());
  const [one, two] = [await stats(first), await stats(second)];
  assert.match(one.player, /^g-[0-9a-f]{24}$/);
  assert.deepEqual([two.player, two.seat, two.name, typeof two.score], [one.player, 1, "Ann 2", "number"]);

  await first.goto("about:blank");
  await until(second, () => probe.row("Ann").away);
  const reopened = await join(query, await second.context().newPage());
  const { seat, name, players } = await stats(reopened);
  assert.deepEqual({ seat, name, players }, { seat: 0, name: "Ann", players: 2 });

  const other = await startRelay();
  t.after(other.stop);
  assert.notEqual((await stats(await join({ ...query, relay: other.url }, reopened))).player, one.player);
});

test("where storage is refused, the id lasts as long as the page", async () => {
  const page = await arcade.page();
  await page.addInitScript(() => {
    Storage.prototype.getItem = Storage.prototype.setItem = () => {
      throw new DOMException("refused", "SecurityError");
    };
  });
  const { player } = await stats(await join({ game: "sumo", room: "one", name: "Ann" }, page));
  await page.evaluate(() => document.querySelector("warpback-game").setAttribute("room", "two"));
  await until(page, () => probe.heard("ready").length === 2);
  assert.equal((await identified(page)).player, player);
  await page.reload();
  assert.notEqual((await identified(page)).player, player);
});

test("a private room is its maker's from the name prompt on, though a friend sits down first", async () => {
  const ann = await arcade.open({});
  await ann.getByRole("article", { name: "Sumo" }).getByRole("button", { name: "Private room" }).click();
  await ann.getByRole("button", { name: "Make the room" }).click();
  await ann.waitForURL(/room=/);
  await identified(ann);
  // The address bar's link, which says `private` too, is the one that people send.
  const bob = await arcade.page();
  await bob.goto(ann.url());
  await giveName(bob, "Bob");
  await giveName(ann, "Ann");
  for (const page of [ann, bob]) await useTool(page, "People");
  await row(bob, "Ann").getByText("Owner ·").waitFor();
  assert.equal(await bob.getByRole("button", { name: "Send out" }).count(), 0);

  await row(ann, "Bob").getByRole("button", { name: "Hand over" }).click();
  await ann.getByRole("alertdialog").getByRole("button", { name: "Hand over" }).click();
  await row(ann, "Bob").getByText("Owner ·").waitFor();
  await row(bob, "Ann").getByRole("button", { name: "Send out" }).waitFor();
});

for (const [screen, options] of Object.entries({
  desktop: {},
  phone: { ...PHONE, viewport: { width: 360, height: 640 } },
})) {
  test(`on a ${screen}, no row moves while people speak, come, change their names and go`, async () => {
    const [room, ann] = await privateRoom(options);
    const bob = await join({ ...room, name: "Bob" });
    await row(ann, "Bob").waitFor();
    const cy = await join({ ...room, name: "Cy", spectate: "" });
    await row(ann, "Cy").getByText("Watching").waitFor();
    const places = () =>
      panel(ann)
        .getByRole("button", { name: "Send out" })
        .evaluateAll((buttons) =>
          buttons.slice(0, 2).map((button) => button.getBoundingClientRect().toJSON()),
        );
    const before = await places();

    await say(cy, "hello");
    await until(ann, () => probe.find(".log").textContent.includes("hello"));
    await join({ ...room, name: "Aaron" });
    await row(ann, "Aaron").waitFor();
    await useTool(bob, "People");
    await panel(bob).getByRole("textbox", { name: "Your name" }).fill("Zacharias Longname");
    await bob.keyboard.press("Enter");
    await row(ann, "Zacharias Longna").waitFor();
    await bob.evaluate(() => probe.session().leave());
    await bob.close();
    await row(ann, "Zacharias Longna").getByText("Left").waitFor();
    assert.deepEqual(await places(), before);
    assert.deepEqual(await panel(ann).locator(".name").allTextContents(), [
      "Zacharias Longna",
      "Cy",
      "Aaron",
    ]);
  });
}

test("sending out asks first, bars one id and no namesake, and can be undone", async () => {
  const [room, ann] = await privateRoom();
  const innocent = await join({ ...room, name: "Guest" });
  const offender = await join({ ...room, name: "Guest" });
  await row(ann, "Guest 2").getByRole("button", { name: "Send out" }).click();
  await shown(ann, "such as their family");
  await ann.getByRole("button", { name: "Cancel" }).click();
  await say(offender, "still here");
  await shown(innocent, "still here");

  await sendOut(ann, "Guest 2");
  assert.equal((await heard(offender, "error")).reason, "kicked");
  await arcade.open({ ...room, name: "guest" }, { page: offender });
  await shown(offender, "You have been sent out of this room.");
  assert.equal((await stats(await join({ ...room, name: "Guest", spectate: "" }))).connection, "online");
  assert.equal((await stats(innocent)).connection, "online");

  await panel(ann).getByRole("button", { name: "Let back in" }).click();
  await panel(ann).getByText("Left").waitFor();
  await offender.reload();
  await seated(offender);
});

test("someone who clears their storage is stopped by a bar on their network, or by closing the room", async () => {
  const [room, ann] = await privateRoom();
  const friend = await join({ ...room, name: "Bob" });
  const isRefused = async () => {
    const fresh = await arcade.open({ ...room, name: "New" });
    assert.equal((await heard(fresh, "error")).reason, "room_closed");
    await shown(fresh, "This room is closed to newcomers.");
    await friend.reload();
    await seated(friend);
  };
  await join({ ...room, name: "Cy", spectate: "" });
  await sendOut(ann, "Cy", { withNetwork: true });
  await row(ann, "Cy").getByText("network barred").waitFor();
  await isRefused();

  await row(ann, "Cy").getByRole("button", { name: "Let back in" }).click();
  await ann.getByRole("checkbox", { name: "Close the room to newcomers" }).check();
  await useTool(friend, "People");
  await shown(friend, "This room is closed to newcomers.");
  await isRefused();
});

test("a mute holds when they come back as a spectator under another name, and when you reload", async () => {
  const [room, ann] = await privateRoom();
  const [bob, cy] = [await join({ ...room, name: "Bob" }), await join({ ...room, name: "Cy" })];
  await row(ann, "Bob").getByRole("button", { name: "Mute" }).click();
  await join({ ...room, name: "Robert", spectate: "" }, bob);
  await say(bob, "can you hear me");
  await shown(cy, "can you hear me");
  await say(cy, "I can");
  await shown(ann, "I can");
  assert.deepEqual(await chatLines(ann), ["Cy I can"]);
  await ann.reload();
  await shown(ann, "I can");
  assert.deepEqual(await chatLines(ann), ["Cy I can"]);
});

test("a mistyped name can be changed, and stays changed in the same seat after a reload", async () => {
  const room = { game: "sumo", room: "typos", seats: 2 };
  const ann = await join({ ...room, name: "Ann" });
  const bob = await arcade.open(room);
  const { seat } = await giveName(bob, "Ａｎｎ");
  await until(ann, () => probe.row("Ａｎｎ 2"));
  await useTool(bob, "People");
  await panel(bob).getByRole("textbox", { name: "Your name" }).fill("Bob");
  await panel(bob).getByRole("button", { name: "Change" }).click();
  await shown(ann, "Ａｎｎ 2 is now Bob");
  await bob.reload();
  const after = await identified(bob);
  assert.deepEqual([after.name, after.seat, after.players], ["Bob", seat, 2]);
});

test("a private world is its key holder's, who can send out a guest who came first", async () => {
  const world = { game: "voxel", room: "w3x-9bq" };
  const small = { viewport: { width: 400, height: 440 } };
  const ann = await join({ ...world, name: "Ann", private: "" }, await arcade.page(small));
  await until(ann, () => Object.keys(localStorage).some((key) => key.startsWith("warpback.key")));
  await ann.evaluate(() => probe.session().leave());
  await ann.goto("about:blank");
  const guest = await join({ ...world, name: "Bob" }, await arcade.page(small));
  await join({ ...world, name: "Ann" }, ann);
  for (const page of [guest, ann]) await useTool(page, "People");
  await row(guest, "Ann").getByText("Owner ·").waitFor();
  assert.equal(await guest.getByRole("button", { name: "Send out" }).count(), 0);
  await sendOut(ann, "Bob");
  assert.equal((await heard(guest, "error")).reason, "kicked");
});

test("a run that was left alive is the personal best, so a worse one is not called new", async (t) => {
  const relay = await startRelay();
  t.after(relay.stop);
  const page = await arcade.page();
  const play = async (room) => {
    await arcade.open({ game: "sumo", room, name: "Ann" }, { page, site: relay.url });
    await inPlay(page);
    return (await stats(page)).player;
  };
  // Bots may knock an idle player off, so this tries rooms until one run has lasted.
  let player;
  let rooms = 0;
  await eventually(async () => {
    player = await play(`room ${++rooms}`);
    await page.evaluate(() => localStorage.removeItem("warpback.best.sumo"));
    await page.keyboard.press("Space", { delay: 100 });
    await until(page, () => probe.stats().score >= 6 || probe.heard("gameover").length);
    return page.evaluate(() => !probe.heard("gameover").length && (probe.session().leave(), true));
  });
  await page.goto("about:blank");
  const own = async () => (await (await fetch(`${relay.url}api/rankings/sumo?player=${player}`)).json()).own;
  await eventually(async () => (await own())?.score >= 6);

  await play("again");
  await page.keyboard.down((await stats(page)).position.x > 0 ? "ArrowRight" : "ArrowLeft");
  await page.keyboard.down("Space");
  await heard(page, "gameover");
  assert.match(await page.locator(".over .best").textContent(), /^Your best · Score [6-9]/);
  await page.locator(".result").getByRole("button", { name: "Top 30" }).click();
  await shown(page, "You are number 1.");
});

test("offline, the panel lists nobody else, and a name can still be changed", async () => {
  const page = await arcade.play({ offline: "" });
  await useTool(page, "People");
  await shown(page, "Nobody else is here yet.");
  await panel(page).getByRole("textbox", { name: "Your name" }).fill("Anna");
  await page.keyboard.press("Enter");
  await until(page, () => probe.me().name === "Anna" && probe.stats().name === "Anna");
});

test("in bomber, a new name is not taken for a forfeit, and a forfeit uses the new name", async () => {
  const room = { game: "bomber", room: "renamed", "turn-seconds": 120 };
  const [ann, bob] = [await join({ ...room, name: "Ann" }), await join({ ...room, name: "Bob" })];
  await inPlay(ann);
  await bob.evaluate(() => probe.session().rename("Robert"));
  await shown(ann, "Bob is now Robert");
  assert.equal(await ann.getByText("forfeits").count(), 0);
  await bob.evaluate(() => probe.session().leave());
  await shown(ann, "Robert has left, and forfeits the game.");
});
