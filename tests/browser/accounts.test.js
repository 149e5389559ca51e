// Tickets from a site's own login, and the results that go back to it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { SignJWT } from "jose";
import {
  connection,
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
import { freePort, scratchFolder, servePage, startRelay } from "./harness.js";

const arcade = useArcade();
const CLUB = fileURLToPath(new URL("../../examples/accounts/server.js", import.meta.url));
const TICKET_SECRET = randomBytes(32).toString("hex");
const WEBHOOK_SECRET = `whsec_${randomBytes(32).toString("base64")}`;

const ticketFor = (name, { expires = "10m", secret = TICKET_SECRET, ...claims } = {}) =>
  new SignJWT({ sub: `user ${name}`, name, ...claims })
    .setProtectedHeader({ alg: "HS256" })
    .setExpirationTime(expires)
    .sign(new TextEncoder().encode(secret));

async function ticketedRelay(t, ...args) {
  const relay = await startRelay({ args: ["--ticket-secret", TICKET_SECRET, ...args] });
  t.after(relay.stop);
  return relay;
}

/** Starts the example site, and returns the function that stops it. */
async function startClub(t, env) {
  const secrets = { WARPBACK_TICKET_SECRET: TICKET_SECRET, WARPBACK_WEBHOOK_SECRET: WEBHOOK_SECRET };
  const child = spawn(process.execPath, [CLUB], {
    env: { ...env, ...secrets },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "close");
  const stop = () => (child.kill(), exited);
  t.after(stop);
  await Promise.race([once(child.stdout, "data"), exited.then(() => assert.fail("the site did not start"))]);
  return stop;
}

/** Opens another site's page, which embeds sumo with this ticket. */
async function embed(t, relay, ticket) {
  const html = `<script type="module" src="${relay.url}warpback.js"></script>
    <warpback-game game="sumo" room="club" seats="2" ticket="${ticket}"></warpback-game>`;
  return arcade.open({}, { site: await servePage(t, html) });
}

const setTicket = (page, ticket) =>
  page.evaluate((ticket) => document.querySelector("warpback-game").setAttribute("ticket", ticket), ticket);

test("two members play bomber, and their club gets the result once though it was down and the relay was killed", async (t) => {
  const [port, relayPort, data] = [await freePort(), await freePort(), scratchFolder()];
  const site = `http://127.0.0.1:${port}/`;
  const hook = ["--webhook-url", `${site}results`, "--webhook-secret", WEBHOOK_SECRET];
  const args = ["--data", data, "--ticket-secret", TICKET_SECRET, "--require-ticket", ...hook];
  let relay = await startRelay({ port: relayPort, args });
  t.after(() => relay.stop());
  const env = { PORT: `${port}`, RELAY_URL: relay.url, CLUB_FILE: path.join(data, "club.json") };
  const stopClub = await startClub(t, env);

  const pages = [];
  for (const name of ["Ann", "ボブ"]) {
    const page = await arcade.open(
      {},
      { site, page: await arcade.page({ viewport: { width: 720, height: 620 } }) },
    );
    await page.getByLabel("Name").fill(name);
    await page.getByLabel("Password").fill(`${name}'s password`);
    await page.getByRole("button", { name: "Log in" }).click();
    await page.getByRole("button", { name: "Log out" }).waitFor();
    await seated(page);
    await page.evaluate(() => document.querySelector("warpback-game").focus());
    pages.push(page);
  }
  const [ann, bob] = pages;
  await Promise.all(pages.map(inPlay));
  await until(ann, () => probe.row("✓ ボブ"));
  await stopClub();

  // Ann sets a bomb above herself, and paces in its line of fire.
  for (const [index, key] of [
    "Shift+ArrowUp",
    "ArrowUp",
    "ArrowDown",
    "ArrowDown",
    "ArrowUp",
    "ArrowUp",
    "ArrowDown",
  ].entries()) {
    const before = await Promise.all(pages.map(stats));
    await pages[index % 2].keyboard.press(key, { delay: 150 });
    for (const [which, page] of pages.entries())
      await until(page, (tick) => probe.stats().tick > tick, before[which].tick);
  }
  assert.equal((await heard(bob, "gameover")).headline, "You win!");
  const players = await Promise.all([bob, ann].map(async (page) => (await stats(page)).player));

  await eventually(() => relay.log().includes("cannot post to webhook_url"));
  await relay.kill();
  relay = await startRelay({ port: relayPort, args });
  await eventually(() => relay.log().includes("cannot post to webhook_url"));
  await startClub(t, env);
  const metrics = async () => (await fetch(`${relay.url}metrics`)).text();
  await eventually(async () => /results_waiting 0\n[^]*results_delivered_total 1\n/.test(await metrics()));

  const { users, results } = JSON.parse(readFileSync(env.CLUB_FILE, "utf8"));
  const lines = results.map((result) =>
    result.players.map(({ player, subject, name, score, place }) => [player, subject, name, score, place]),
  );
  assert.deepEqual(lines, [
    [
      [players[0], users[1].id, "ボブ", 1, 1],
      [players[1], users[0].id, "Ann", 0, 2],
    ],
  ]);
  const forged = {
    "webhook-id": "x",
    "webhook-timestamp": `${Math.floor(Date.now() / 1000)}`,
    "webhook-signature": "v1,AAAA",
  };
  const headers = { ...forged, "content-type": "application/json" };
  assert.equal((await fetch(`${site}results`, { method: "POST", headers, body: "{}" })).status, 401);
  await ann.reload();
  await ann.getByText("Your games").waitFor();
  assert.deepEqual(await ann.locator("ol li").allTextContents(), ["ボブ beat Ann"]);
});

test("a verified name has a mark, which a guest who copies it does not get", async (t) => {
  const relay = await ticketedRelay(t);
  const guest = await arcade.open(
    { game: "sumo", room: "club", seats: 2, name: "✓ Ann" },
    { site: relay.url },
  );
  await seated(guest);
  const ann = await embed(t, relay, await ticketFor("Ann"));
  await seated(ann);
  await ann.getByRole("application").click();
  await until(guest, () => probe.row("✓ Ann") && probe.me().name === "Ann 2");
  await say(guest, "it is me");
  await shown(ann, "it is me");
  await say(ann, "no, me");
  await shown(guest, "no, me");
  const marked = guest.locator(".log p", { has: guest.getByRole("img", { name: "Verified by this site" }) });
  assert.deepEqual(await marked.allTextContents(), ["✓ Ann no, me"]);
  await useTool(ann, "People");
  await shown(ann, "You are signed in as");
  assert.equal(await ann.getByRole("textbox", { name: "Your name" }).count(), 0);
});

test("a fresh ticket keeps the game going, another user's starts afresh, and a bad one is reported until it is replaced", async (t) => {
  const relay = await ticketedRelay(t);
  const page = await embed(t, relay, await ticketFor("Ann", { secret: "forged" }));
  assert.equal((await heard(page, "error")).reason, "bad_ticket");
  await shown(page, "Your sign-in has expired, or is not valid here.");

  await setTicket(page, await ticketFor("Ann"));
  await seated(page);
  const ann = await stats(page);
  await page.evaluate(() => void (window.before = probe.session()));
  await setTicket(page, await ticketFor("Ann", { expires: "20m" }));
  await until(page, (tick) => probe.stats().tick > tick + 30, ann.tick);
  assert.ok(await page.evaluate(() => probe.session() === window.before));

  await setTicket(page, await ticketFor("Ann", { name: "Queen Ann" }));
  const renamed = await until(page, () => probe.stats().name === "Queen Ann" && probe.stats());
  assert.deepEqual([renamed.player, renamed.seat], [ann.player, ann.seat]);
  await setTicket(page, await ticketFor("Bob"));
  const bob = await until(
    page,
    () => probe.stats().name === "Bob" && probe.stats().players === 1 && probe.stats(),
  );
  assert.notEqual(bob.player, ann.player);
});

test("a page that reconnects after a restart shows the fresh ticket, and not the one that it began with", async (t) => {
  const port = await freePort();
  let relay = await startRelay({
    port,
    args: ["--ticket-secret", "the secret before it was changed, 32 bytes"],
  });
  t.after(() => relay.stop());
  const page = await embed(
    t,
    relay,
    await ticketFor("Ann", { secret: "the secret before it was changed, 32 bytes" }),
  );
  await seated(page);
  await setTicket(page, await ticketFor("Ann"));
  await relay.stop();
  await connection(page, "reconnecting");
  relay = await startRelay({ port, args: ["--ticket-secret", TICKET_SECRET] });
  await connection(page, "online");
});

test("#ticket= leaves the address at once, follows the player through the arcade, and is in nothing that they share", async (t) => {
  const relay = await ticketedRelay(t, "--require-ticket");
  const ticket = await ticketFor("Ann");
  const page = await arcade.page();
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  page.on("websocket", (socket) => requested.push(socket.url()));
  await page.goto(`${relay.url}#ticket=${ticket}`);
  await page.getByRole("article", { name: "Sumo" }).getByRole("link", { name: "Quick match" }).click();
  await page.waitForURL(/game=sumo/);
  await seated(page);
  await page.reload();
  await seated(page);
  assert.deepEqual([(await stats(page)).name, (await stats(page)).players], ["Ann", 1]);

  await useTool(page, "Copy invite link");
  await page.getByRole("img", { name: "A QR code of the link" }).waitFor();
  const invite = await page.getByRole("textbox", { name: "Copy this link" }).inputValue();
  await page.getByRole("button", { name: "Embed this game" }).click();
  const lines = await page.getByRole("textbox", { name: "Paste these two lines" }).inputValue();
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, location.href]));
  const signature = ticket.split(".")[2];
  assert.deepEqual(
    [invite, lines, stored, relay.log(), ...requested].filter((text) => text.includes(signature)),
    [],
  );

  const stranger = await arcade.open({}, { site: relay.url });
  await shown(stranger, "No rooms are open.");
  await stranger.goto(invite);
  await shown(stranger, "You need to sign in");
  await stranger.goto(`${relay.url}#ticket=${await ticketFor("Bob")}`);
  await stranger.getByRole("listitem").getByText("public-1").waitFor();
});

test("a relay that a link names is shown no ticket", async (t) => {
  const [own, named] = [await ticketedRelay(t), await ticketedRelay(t)];
  const page = await arcade.page();
  await page.goto(`${own.url}?game=sumo&name=Typed&relay=${named.url}#ticket=${await ticketFor("Ann")}`);
  await seated(page);
  const { player, name } = await stats(page);
  assert.deepEqual([player.slice(0, 2), name, new URL(page.url()).hash], ["g-", "Typed", ""]);
});

test("a ticket that names a room leads there, and the same user's next ticket leads to the next", async (t) => {
  const relay = await ticketedRelay(t);
  const hasPlayer = async (name) =>
    (await relay.rooms()).some(({ room, players }) => room === name && players);
  const page = await arcade.page();
  await page.goto(`${relay.url}?game=sumo#ticket=${await ticketFor("Ann", { room: "heat 1" })}`);
  await eventually(() => hasPlayer("heat 1"));
  await seated(page);
  await setTicket(page, await ticketFor("Ann", { room: "heat 2" }));
  await eventually(async () => (await hasPlayer("heat 2")) && !(await hasPlayer("heat 1")));
  assert.deepEqual(await page.evaluate(() => probe.heard("error")), []);
});

test("a ticket for one game is still good after a look at another", async (t) => {
  const relay = await ticketedRelay(t);
  const page = await arcade.page({ viewport: { width: 1000, height: 500 } });
  await page.goto(`${relay.url}?game=sumo#ticket=${await ticketFor("Ann", { game: "sumo" })}`);
  await seated(page);
  await page.getByRole("banner").getByText("Bomber").click();
  assert.equal((await heard(page, "error")).reason, "bad_ticket");
  await page.getByRole("banner").getByText("Sumo").click();
  await until(page, () => probe.stats().player?.startsWith("t-"));
});

test("a moderator can close a named room, even one whose name starts as a public room's does", async (t) => {
  const relay = await ticketedRelay(t);
  const ticket = await ticketFor("Mo", { role: "moderator" });
  for (const [room, isOffered] of Object.entries({ "public-house": true, "public-1": false })) {
    const page = await arcade.page();
    await page.goto(`${relay.url}?game=sumo&room=${room}#ticket=${ticket}`);
    await seated(page);
    await useTool(page, "People");
    await shown(page, "You are a moderator.");
    assert.equal(await page.getByRole("checkbox", { name: "Close the room" }).isVisible(), isOffered);
  }
});
