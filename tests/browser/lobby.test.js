import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, heard, inPlay, pick, say, shown, until, useArcade } from "./arcade.js";
import { exportSite, serveFolder, startRelay } from "./harness.js";

const arcade = useArcade();
const card = (page, game) => page.getByRole("article", { name: game });
const chatLines = (page) => page.locator(".log p:not(.system)").allTextContents();

async function enter(page, name) {
  await page.getByRole("textbox", { name: "Your name" }).fill(name);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await until(page, (name) => probe.me()?.name === name && probe.stats().connection === "online", name);
}

test("the front page pictures each game, counts its players, and leads into their room", async () => {
  const lobby = await arcade.open({}, { page: await arcade.page(PHONE) });
  await card(lobby, "Bomber").getByText("0 playing").waitFor();
  await until(lobby, () => [...document.images].filter((image) => image.naturalWidth > 500).length === 5);
  assert.equal(
    await lobby.evaluate(() => document.querySelector(".lobby").scrollWidth),
    PHONE.viewport.width,
  );

  const ann = await arcade.open({});
  await card(ann, "Bomber").getByRole("link", { name: "Quick match" }).click();
  await enter(ann, "Ann");
  await card(lobby, "Bomber").getByText("1 playing").waitFor();
  await lobby.getByRole("listitem").getByRole("link", { name: "Join" }).click();
  await enter(lobby, "Bob");
  await Promise.all([ann, lobby].map(inPlay));

  const watcher = await arcade.open({});
  await watcher.getByRole("listitem").filter({ hasText: "2/2" }).getByRole("link", { name: "Watch" }).click();
  await until(watcher, () => probe.row("Ann") && probe.row("Bob") && !probe.me());
});

test("two who come to wait in different public rooms are brought together", async (t) => {
  const relay = await startRelay();
  t.after(relay.stop);
  const pages = [];
  for (const name of ["Ann", "Bob", "Cy"]) {
    pages.push(await arcade.open({ game: "bomber", name }, { site: relay.url }));
    await until(pages.at(-1), () => probe.me());
  }
  const [ann, bob, cy] = pages;
  await bob.close();
  // Bob's seat is kept for 20 seconds.
  await shown(ann, "Bob has left, and forfeits the game.");
  await Promise.all([until(ann, () => probe.row("Cy")), inPlay(cy)]);
  await shown(cy, "Someone was waiting in “public-1”");
});

test("a private room has its options, is not listed, and is joined by a typed code", async () => {
  const ann = await arcade.open({});
  await card(ann, "Sumo").getByRole("button", { name: "Private room" }).click();
  await shown(ann, "count for the top 30");
  await pick(ann.getByRole("combobox"), "3");
  await shown(ann, "Not ranked: the top 30 is for rooms of 8 seats.");
  await ann.getByRole("button", { name: "Make the room" }).click();
  await enter(ann, "Ann");
  const code = new URL(ann.url()).searchParams.get("room");
  assert.deepEqual(
    (await arcade.relay.rooms()).filter(({ game }) => game === "sumo"),
    [],
  );

  const bob = await arcade.open({});
  const type = async (typed) => {
    await bob.getByRole("textbox", { name: "Have a code?" }).fill(typed);
    await bob.keyboard.press("Enter");
  };
  await type("b2b-2b2");
  await shown(bob, "No room has that code.");
  await type(` ${code.toUpperCase().replace("-", " ")}`);
  await enter(bob, "Bob");
  await until(ann, () => probe.row("Bob") && probe.session().scoreboard().length === 3);
  await ann.keyboard.down("ArrowUp");
  await ann.locator(".over").getByText("Not ranked: the top 30 is for rooms of 8 seats.").waitFor();
});

test("a joiner sees the history, anyone can mute, and the owner quiets spectators and sends someone out", async () => {
  const room = { game: "bomber", room: "k3x-9bq" };
  const ann = await arcade.open({ ...room, name: "Ann", private: "" });
  await until(ann, () => probe.me() && probe.heard("ready").length);
  await say(ann, "hello");
  await shown(ann, "hello");
  const bob = await arcade.open({ ...room, name: "Bob" });
  await shown(bob, "hello");
  const watcher = await arcade.open({ ...room, spectate: "", name: "Cy" });
  await shown(watcher, "hello");
  for (const page of [bob, watcher]) await heard(page, "ready");

  await bob.keyboard.press("KeyP");
  await bob.getByRole("group", { name: "Ann" }).getByRole("button", { name: "Mute" }).click();
  assert.equal(await bob.getByRole("button", { name: "Send out" }).count(), 0);
  await say(ann, "can you hear me");
  await shown(watcher, "can you hear me");
  await say(watcher, "we can");
  await shown(bob, "we can");
  assert.deepEqual(await chatLines(bob), ["Cy (Watching) we can"]);

  await ann.keyboard.press("KeyP");
  await ann.getByRole("checkbox", { name: "off for everyone" }).check();
  await watcher.keyboard.press("KeyP");
  await shown(watcher, "Spectators' chat is off in this room.");
  await ann.getByRole("group", { name: "Bob" }).getByRole("button", { name: "Send out" }).click();
  await ann.getByRole("alertdialog").getByRole("button", { name: "Send out" }).click();
  assert.equal((await heard(bob, "error")).reason, "kicked");
  await shown(bob, "have been sent out");
  assert.equal((await heard(ann, "gameover")).headline, "You win!");
});

test("someone who chose Watch can take a free seat", async () => {
  await arcade.play({ room: "gallery", seats: 2 });
  const page = await arcade.open({});
  await page
    .getByRole("listitem")
    .filter({ hasText: "gallery" })
    .getByRole("link", { name: "Watch" })
    .click();
  await page.getByRole("button", { name: "Take a seat" }).click();
  await enter(page, "Bob");
  await until(page, () => probe.row("Ann"));
});

test("a link that is pasted in place of a code leads to its room, whatever the room's kind", async () => {
  await arcade
    .play({ game: "snake", room: "m7m-7m7", private: "" })
    .then((page) => page.evaluate(() => probe.hide(true)));
  const page = await arcade.page();
  for (const [game, room] of [
    ["snake", "m7m-7m7"],
    ["sumo", "私の 部屋"],
    ["bomber", "public-1"],
  ]) {
    await arcade.open({}, { page });
    await page.getByRole("textbox", { name: "Have a code?" }).click();
    await page.keyboard.insertText(
      `Come and play? ${arcade.relay.url}?${new URLSearchParams({ game, room })} now`,
    );
    await page.keyboard.press("Enter");
    await page.waitForURL(
      (url) => url.searchParams.get("game") === game && url.searchParams.get("room") === room,
    );
  }
});

test("a room name that has a code's shape is explained, and another is offered", async () => {
  const page = await arcade.play();
  await page.getByLabel("Room name").fill("mtg 234");
  await page.keyboard.press("Enter");
  await shown(page, "has the shape of a private room's code");
  await page.getByRole("button", { name: "Use “mtg 234 room”" }).click();
  await page.locator(".badge", { hasText: "mtg 234 room" }).waitFor();
  await inPlay(page);
});

test("with no relay, the front page says so and its games play offline", async (t) => {
  const host = await serveFolder(exportSite(), { prefix: "some/path/" });
  t.after(host.stop);
  const page = await arcade.open({}, { site: host.url });
  await shown(page, "There is no relay here");
  await card(page, "Sumo").getByRole("link", { name: "Play offline" }).click();
  await until(page, () => probe.stats()?.connection === "offline");
});
