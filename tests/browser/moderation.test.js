// The player's side of hosting: reports, a moderator's tools, blocked words, announcements and a world's history.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { releasedSite } from "../released/frozen.js";
import { TICKET_SECRET, TOKEN, callAdmin, digHole, moderatorTicket } from "./admin.js";
import {
  PHONE,
  connection,
  eventually,
  heard,
  inPlay,
  pick,
  say,
  shown,
  stats,
  until,
  useArcade,
  useTool,
} from "./arcade.js";
import { binary, scratchFolder, serveFolder, startRelay } from "./harness.js";

const arcade = useArcade();
const DATA = scratchFolder();
/** Voxel's 3D is drawn in software. */
const SMALL = { viewport: { width: 400, height: 440 } };

let relay;
before(async () => {
  const settings = {
    data: DATA,
    "admin-token": TOKEN,
    "ticket-secret": TICKET_SECRET,
    "blocked-words": "turnip",
  };
  relay = await startRelay({
    args: Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]),
  });
});
after(() => relay?.stop());

const admin = (path, body) => callAdmin(relay, path, body);

const identified = (page) => until(page, () => probe.stats()?.player && probe.heard("ready").length);

/** Bomber is the default because nothing in it moves, or ends a run, while a test takes its time. */
async function join(query, options, hash = "") {
  const page = await arcade.page(options);
  const search = new URLSearchParams({ game: "bomber", "turn-seconds": 120, ...query });
  await page.goto(`${relay.url}?${search}${hash}`);
  await identified(page);
  return page;
}

async function joinAsModerator(room, claims) {
  const page = await join({ room }, {}, `#ticket=${await moderatorTicket(claims)}`);
  await useTool(page, "People");
  return page;
}

/** Presses each of these buttons in turn, in the open panel. */
async function press(page, ...names) {
  for (const name of names) await page.locator(".panel").getByRole("button", { name, exact: true }).click();
}

const banner = (page) => page.locator(".announcement");
const chatLines = (page) => page.locator(".log p:not(.system)").allTextContents();

test("a report reaches the host with its reason and the room's chat", async () => {
  const ann = await join(
    { room: "report", name: "Ann" },
    { ...PHONE, viewport: { width: 360, height: 640 } },
  );
  const bob = await join({ room: "report", name: "Bob" });
  await say(bob, "you are terrible");
  await until(ann, () => probe.find(".log").textContent.includes("terrible"));
  await useTool(ann, "People");
  await ann.getByRole("group", { name: "Bob" }).getByRole("button", { name: "Report" }).tap();
  await ann.getByRole("textbox", { name: "What happened?" }).fill("<b>rude</b>");
  await ann.keyboard.press("Enter");
  await shown(ann, "The host has your report.");
  const [{ player, reason, chat }] = (await admin("reports")).reports;
  assert.deepEqual(
    [player, reason, chat.at(-1).text],
    [(await stats(bob)).player, "<b>rude</b>", "you are terrible"],
  );
  await press(ann, "Back");
  assert.equal(await ann.getByRole("button", { name: /Announce|More/ }).count(), 0);
});

test("a moderator mutes and bans for a time, and lifts both", async () => {
  const bob = await join({ room: "sanctions", name: "Bob" }, { timezoneId: "Asia/Tokyo" });
  const mo = await joinAsModerator("sanctions");
  await press(mo, "More…", "Mute for everyone", "Mute for everyone");
  await shown(mo, "Muted until");
  await say(bob, "first");
  await shown(bob, "You cannot chat or change your name until");
  await press(mo, "Back", "Bans and mutes", "Lift", "Lift");
  await shown(mo, "It is lifted.");
  await say(bob, "second");
  await shown(mo, "second");
  assert.deepEqual(await chatLines(mo), ["Bob second"]);

  await press(mo, "Back", "More…", "Remove scores", "Remove scores");
  await shown(mo, "Scores removed: 0.");
  await press(mo, "Back", "More…", "Ban");
  await pick(mo.getByRole("combobox", { name: "For" }), "1 day");
  await press(mo, "Ban");
  const { reason, message } = await heard(bob, "error");
  const [ban] = (await admin("bans")).bans;
  const inTokyo = new Date(ban.until * 1000).toLocaleString("en", {
    timeStyle: "short",
    timeZone: "Asia/Tokyo",
  });
  assert.deepEqual([reason, ban.until - ban.at, ban.address], ["banned", 86_400, null]);
  assert.ok(message.includes(inTokyo.split(/\s/)[0]), message);
  assert.deepEqual(await bob.evaluate(() => probe.written()), [], "the match's last frame is still shown");
  await bob.getByRole("button", { name: "Play offline" }).click();
  await connection(bob, "offline");
  await until(bob, () => probe.written().length);

  await press(mo, "Back", "Bans and mutes", "Lift", "Lift");
  await shown(mo, "It is lifted.");
  await bob.getByRole("button", { name: "Try online" }).click();
  await connection(bob, "online");
});

test("a room's moderator announces to that room alone, and ends it", async () => {
  const [ann, watcher, elsewhere] = [
    await join({ room: "party", name: "Ann" }),
    await join({ room: "party", spectate: "", hud: "notices" }),
    await join({ room: "next door", name: "Cy" }),
  ];
  const mo = await joinAsModerator("party", { game: "bomber", room: "party" });
  await press(mo, "Announce");
  await mo.getByRole("textbox", { name: "Announcement" }).fill("<i>Last</i> orders");
  await press(mo, "Announce");
  for (const page of [ann, watcher]) await banner(page).getByText("<i>Last</i> orders").waitFor();
  await banner(ann).getByRole("button", { name: "Close" }).click();
  await banner(ann).waitFor({ state: "hidden" });
  assert.deepEqual(await chatLines(ann), ["Host <i>Last</i> orders"]);

  await press(mo, "Back", "End this room", "End this room");
  for (const page of [ann, watcher, mo]) assert.equal((await heard(page, "error")).reason, "room_ended");
  assert.deepEqual(await chatLines(elsewhere), []);
  await ann.getByRole("button", { name: "Quick match" }).click();
  await ann.locator(".badge", { hasText: /Onlinepublic-/ }).waitFor();
  assert.equal(new URL(ann.url()).searchParams.has("room"), false);
});

test("a blocked word is kept out of a name, the chat and a room's name, and the player is told", async () => {
  const page = await join({ room: "words", name: "Turnip" });
  await shown(page, "That name has a word that is not allowed here.");
  await say(page, "you ＴＵＲＮＩＰ");
  await useTool(page, "People");
  for (const name of ["Ann", "turnip"]) {
    await page.getByRole("textbox", { name: "Your name" }).fill(name);
    await press(page, "Change");
    await until(page, () => probe.stats().name === "Ann");
  }
  await shown(page, "That line has a word that is not allowed here");
  assert.deepEqual(await chatLines(page), []);
  await page.reload();
  await identified(page);
  assert.equal((await stats(page)).name, "Ann");

  await arcade.open({ game: "bomber", room: "turnip", name: "Ann", lang: "ja" }, { page, site: relay.url });
  assert.equal((await heard(page, "error")).reason, "blocked_name");
  await shown(page, "このルーム名には使えない言葉があります。");
});

/** Returns the pages of a new world's owner and of a guest, who has dug a hole. */
async function dugWorld(room) {
  const ann = await join({ game: "voxel", room, name: "Ann" }, SMALL);
  const bob = await join({ game: "voxel", room, name: "Bob" }, SMALL);
  await digHole(relay, room, bob);
  return [ann, bob];
}

test("an owner restores a world with a guest in it, and both play on", async () => {
  const [ann, bob] = await dugWorld("garden");
  for (const page of [ann, bob]) await useTool(page, "This world");
  await shown(bob, "Everyone may build here.");
  assert.equal(await bob.getByRole("button", { name: "History" }).count(), 0);
  await press(ann, "History");
  await ann.getByRole("group", { name: "after Bob joined" }).getByRole("button", { name: "Restore" }).click();
  await press(ann, "Restore");
  await ann.locator(".panel").waitFor({ state: "hidden" });
  for (const page of [ann, bob]) {
    await shown(page, "This world has been put back");
    await connection(page, "online");
    await inPlay(page);
    assert.deepEqual(await page.evaluate(() => probe.heard("error")), []);
  }
  await useTool(ann, "This world");
  await press(ann, "History");
  await shown(ann, "The world was restored.");
  // The page sends its request again when it reconnects, which must not restore the world again.
  assert.equal(await ann.getByText("The world was restored.").count(), 1);
});

test("a world that the host deletes is not made again by its guest's page", async () => {
  const [ann, bob] = await dugWorld("griefed");
  await ann.close();
  await promisify(execFile)(binary(), ["worlds", "delete", "griefed", "--data", DATA]);
  assert.equal((await heard(bob, "error")).reason, "room_ended");
  await shown(bob, "The host has closed this room.");
  let sockets = 0;
  bob.on("websocket", () => sockets++);
  await bob.evaluate(() => dispatchEvent(new Event("online")));
  await bob.getByRole("button", { name: "Play offline" }).click();
  await connection(bob, "offline");
  assert.equal(sockets, 0);
  assert.ok(!(await admin("worlds")).worlds.some(({ room }) => room === "griefed"));
});

test("a released page shows an announcement, and says until when it is banned", async (t) => {
  const host = await serveFolder(releasedSite(relay.url));
  t.after(host.stop);
  const place = { game: "sumo", room: "released" };
  const page = await arcade.play(place, { site: host.url });
  await connection(page, "online");
  await admin("announcements", { ...place, text: "Back in five" });
  await shown(page, "Host: Back in five");
  const [{ player }] = (await admin("players?room=released")).players;
  await admin("bans", { ...place, player, seconds: 60 });
  assert.equal((await heard(page, "error")).reason, "banned");
  await shown(page, "You are banned from playing here until");
});

test("the front page asks for what it shows and counts everyone, also on a relay that ignores its query", async (t) => {
  // The relay's own machine has no share, so these rooms are opened as if through a proxy.
  const proxied = await startRelay({ args: ["--trusted-proxies", "127.0.0.1"] });
  t.after(proxied.stop);
  const site = proxied.url;
  for (const room of ["one", "two", "three", "four"]) {
    const page = await arcade.page({ extraHTTPHeaders: { "x-forwarded-for": "192.0.2.1" } });
    await identified(await arcade.open({ game: "bomber", room, name: "Ann" }, { page, site }));
  }
  const page = await arcade.page();
  const queries = new Set();
  page.on(
    "request",
    (request) => request.url().includes("api/") && queries.add(new URL(request.url()).search),
  );
  const bomber = page.getByRole("article", { name: "Bomber" });
  await arcade.open({}, { page, site });
  await bomber.getByText("4 playing").waitFor();
  assert.equal(await page.locator(".rooms li").count(), 3);
  assert.deepEqual([...queries], ["?sort=players&per_address=3&limit=50"]);

  await page.route(/api\/rooms/, async (route) => route.fulfill({ json: { rooms: await proxied.rooms() } }));
  await eventually(async () => (await page.locator(".rooms li").count()) === 4);
  await bomber.getByText("4 playing").waitFor();
});
