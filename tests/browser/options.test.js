// A room's options in the page: the attribute, the panel, the private-room dialog, links and the room list.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, heard, pick, seated, shown, until, useArcade, useTool } from "./arcade.js";
import { sweepLobby } from "./sweep/lobby.js";

const arcade = useArcade();
const panel = (page) => page.locator(".panel.options");
const lobby = (page) => page.getByRole("region", { name: "Lobby" });
const inAddress = (page, key) => new URL(page.url()).searchParams.get(key);
const rowCount = (page, count) =>
  until(page, (count) => probe.session()?.scoreboard().length === count, count);

async function enter(query, options) {
  const page = await arcade.open({ name: "Ann", ...query }, options);
  await seated(page);
  return page;
}

test("options as people type them make the room, and its link and the room list show them", async () => {
  const ann = await enter({ game: "race", room: "cup", options: " ?Bots＝No, LAPS = ５ " });
  await shown(ann, "Laps: 5 · Bots: off");
  await rowCount(ann, 1);
  await useTool(ann, "Invite");
  const link = new URL(await ann.locator(".panel.invite input").first().inputValue());
  assert.equal(link.searchParams.get("options"), "laps=5&bots=off");

  const front = await arcade.open({}, { page: await arcade.page(PHONE) });
  await front.getByRole("listitem").filter({ hasText: "cup" }).getByText("Laps: 5 · Bots: off").waitFor();
});

test("an option or a value that the game does not have is named, and no room is made", async () => {
  for (const [options, message] of [
    ["laps=10", "The option “laps” cannot be “10”. Give a whole number from 1 to 9."],
    ["<b>rain</b>", "This game has no option “<b>rain</b>”. Its options are laps, bots."],
    ["laps=2&laps=4", "The option “laps” is given two values."],
  ]) {
    const page = await arcade.open({ game: "race", room: "wrong", name: "Ann", options });
    assert.deepEqual(await heard(page, "error"), { reason: "bad_options", message });
    await shown(page, message);
  }
  assert.ok(!(await arcade.relay.rooms()).some(({ room }) => room === "wrong"));
});

test("the dialog's options reach the lobby, where only the owner changes them, and a reload keeps them", async () => {
  const ann = await arcade.open({});
  await ann.getByRole("article", { name: "Race" }).getByRole("button", { name: "Private room" }).click();
  await pick(ann.getByRole("combobox", { name: "Laps" }), "2");
  await shown(ann, "Not ranked: the top 30 is for the usual options.");
  await ann.getByRole("button", { name: "Make the room" }).click();
  await ann.getByRole("textbox", { name: "Your name" }).fill("Ann");
  await ann.getByRole("button", { name: "Play", exact: true }).click();
  await lobby(ann).getByText("Laps: 2 · Bots: on").waitFor();

  const room = { game: "race", room: inAddress(ann, "room") };
  const bob = await enter({ ...room, name: "Bob" }, { page: await arcade.page(PHONE) });
  await lobby(bob).getByText("Laps: 2 · Bots: on").waitFor();
  assert.deepEqual(await lobby(bob).getByRole("button").allInnerTexts(), ["Ready", "Invite"]);
  await useTool(bob, "Options");
  await shown(bob, "Only a room's owner can change its options.");
  assert.ok(await panel(bob).getByRole("checkbox", { name: "Bots" }).isDisabled());
  await panel(bob).getByRole("button", { name: "Close" }).tap();

  await lobby(ann).getByRole("button", { name: "Options" }).click();
  await panel(ann).getByRole("checkbox", { name: "Bots" }).uncheck();
  await panel(ann).getByRole("button", { name: "Change" }).click();
  await shown(bob, "New options. Laps: 2 · Bots: off");
  await rowCount(bob, 2);
  await ann.reload();
  await lobby(ann).getByText("Laps: 2 · Bots: off").waitFor();
  assert.equal(inAddress(ann, "options"), "laps=2&bots=off");

  await lobby(ann).getByRole("button", { name: "Start" }).click();
  for (const page of [ann, bob]) await lobby(page).waitFor({ state: "hidden" });
  await useTool(ann, "Options");
  await panel(ann).getByRole("checkbox", { name: "Bots" }).check();
  await panel(ann).getByRole("button", { name: "Change" }).click();
  await shown(ann, "only between matches");
  await rowCount(ann, 2);
});

test("offline, a change of options starts the game again with them", async () => {
  const page = await enter({ game: "sumo", offline: "" });
  await rowCount(page, 8);
  await useTool(page, "Options");
  await panel(page).getByRole("checkbox", { name: "Bots" }).uncheck();
  await panel(page).getByRole("button", { name: "Change" }).click();
  await rowCount(page, 1);
  assert.equal(inAddress(page, "options"), "bots=off");
});

test("from a quick match, other options lead to a private room that has them", async () => {
  const page = await enter({ game: "sumo" });
  await useTool(page, "Options");
  await panel(page).getByRole("checkbox", { name: "Last one standing" }).check();
  await panel(page).getByRole("button", { name: "Make a private room" }).click();
  await lobby(page).getByText("Last one standing: on").waitFor();
  assert.match(inAddress(page, "room"), /^\w{3}-\w{3}$/);
});

test("the dialog, the lobby and the options can be seen and pressed on a small phone", async () => {
  const sizes = [
    [320, 480],
    [568, 270],
  ];
  const found = await sweepLobby(arcade, { lang: "ja", isTouch: true, sizes });
  assert.deepEqual(found, { faults: [], screens: 8 });
});

test("a game with the usual options downloads nothing for options, lobbies, assets or aiming", async () => {
  const page = await arcade.page();
  const fetched = [];
  page.on("request", (request) => fetched.push(new URL(request.url()).pathname));
  await enter({ game: "sumo", room: "plain" }, { page });
  assert.ok(fetched.some((path) => path.endsWith(".wasm")));
  assert.deepEqual(
    fetched.filter((path) => /\/(options|match-lobby|media)\/|\/aim\./.test(path)),
    [],
  );
});
