import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { connection, heard, inPlay, nudge, shown, stats, until, useArcade } from "./arcade.js";
import { exportSite, serveFolder } from "./harness.js";

const arcade = useArcade();
const FIRST_VISIT_BYTES = 120_000;
const STRICT_CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Opens someone else's page, on another origin, that embeds the relay's script. */
async function embed(t, body) {
  const folder = exportSite();
  writeFileSync(path.join(folder, "index.html"), `<!doctype html><script type="module" src="${arcade.relay.url}warpback.js"></script>${body}`);
  const host = await serveFolder(folder);
  t.after(host.stop);
  return arcade.open({}, { site: host.url });
}

test("a first visit to sumo is at most 120 kB gzipped", async (t) => {
  const page = await arcade.page({ locale: "ja-JP" }); // the longer language
  const urls = new Set();
  page.on("request", (request) => urls.add(request.url()));
  await arcade.play({}, { page });
  const total = { wasm: 0, rest: 0 };
  for (const url of urls) {
    total[url.endsWith(".wasm") ? "wasm" : "rest"] += gzipSync(await (await fetch(url)).arrayBuffer(), { level: 9 }).length;
  }
  t.diagnostic(`first visit: ${total.wasm + total.rest} bytes gzipped in ${urls.size} files, ${total.wasm} of them wasm`);
  assert.ok(total.wasm > 0 && total.wasm + total.rest <= FIRST_VISIT_BYTES);
});

test("the exported site plays from a plain file server, under a prefix and a strict CSP", async (t) => {
  const site = await serveFolder(exportSite(), { prefix: "games/", headers: { "content-security-policy": STRICT_CSP } });
  t.after(site.stop);
  const page = await arcade.page();
  const complaints = [];
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await arcade.play({}, { page, site: site.url });
  await shown(page, "Playing offline");
  await nudge(page);
  await page.keyboard.press("KeyN");
  await shown(page, "Round trip");
  assert.equal((await stats(page)).connection, "offline");
  assert.deepEqual(complaints, []);
});

test("HTML in place of the wasm is reported with its URL", async () => {
  const page = await arcade.page();
  await page.route("**/*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  await arcade.open({ game: "sumo" }, { page });
  assert.match((await heard(page, "error")).message, /^http:.+\.wasm: not a wasm file$/);
  await shown(page, "not a wasm file");
});

test("an unknown game gets one clear message", async () => {
  const page = await arcade.open({ game: "chess" });
  await shown(page, "There is no game “chess” here.");
  assert.deepEqual(await page.evaluate(() => probe.heard("error").map(({ reason }) => reason)), ["unknown_game"]);
  assert.equal((await stats(page)).connection, "closed");
});

test("an https page with a ws:// relay says why it plays offline", async () => {
  const folder = exportSite();
  const page = await arcade.page();
  await page.route("**", (route) => {
    const file = new URL(route.request().url()).pathname.replace(/\/$/, "/index.html");
    return route.fulfill({ path: path.join(folder, file) });
  });
  const site = arcade.relay.url.replace("http", "https");
  await arcade.play({ relay: arcade.relay.url.replace("http", "ws") }, { page, site });
  await shown(page, "An https page cannot reach a ws:// relay");
  await connection(page, "offline");
});

test("the game plays on when storage throws", async () => {
  const page = await arcade.page();
  await page.addInitScript(() => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, { get: () => { throw new DOMException("denied", "SecurityError"); } });
    }
  });
  await arcade.play({}, { page });
  const place = await nudge(page);
  await page.getByRole("button", { name: "日本語" }).click();
  await shown(page, "オンライン");
  await inPlay(page);
  assert.deepEqual((await stats(page)).position, place);
});

test("two embedded games take two seats, share one wasm, and leave the focus alone", async (t) => {
  const game = `<warpback-game game="sumo" room="twins" name="Ann"></warpback-game>`;
  const page = await embed(t, game + game);
  const bothOnline = () => until(page, () => {
    const games = [...document.querySelectorAll("warpback-game")];
    return games.every((game) => game.stats?.().connection === "online" && game.stats().players === 2);
  });
  await bothOnline();
  await page.reload();
  await bothOnline();
  const found = await page.evaluate(() => ({
    wasm: performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".wasm")).length,
    focus: document.activeElement.tagName,
  }));
  assert.deepEqual(found, { wasm: 1, focus: "BODY" });
});

test("the element has the documented surface, and leaves nothing running when removed", async (t) => {
  const page = await embed(t, "");
  const fresh = await page.evaluate(() => {
    const game = Object.assign(document.createElement("warpback-game"), { lang: "en" });
    game.setAttribute("name", "Ann");
    document.body.append(game);
    return { stats: game.stats(), members: Object.getOwnPropertyNames(Object.getPrototypeOf(game)).filter((name) => !name.endsWith("Callback")) };
  });
  const idle = { connection: "connecting", tick: 0, players: 0, position: null, rtt_ms: 0, drift: 0, warps: 0, desyncs: 0 };
  assert.deepEqual(fresh, { stats: idle, members: ["constructor", "stats"] });
  assert.equal((await heard(page, "ready")).game, "sumo");
  await connection(page, "online");
  assert.deepEqual(Object.keys(await stats(page)), Object.keys(idle));

  const [socket] = await Promise.all([page.waitForEvent("websocket"), page.evaluate(() => probe.game().setAttribute("room", "next"))]);
  await connection(page, "online");
  await Promise.all([socket.waitForEvent("close"), page.evaluate(() => probe.game().remove())]);
  await until(page, () => probe.pendingFrames() === 0);
});
