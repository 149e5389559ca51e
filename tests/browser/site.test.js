import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  GAMES,
  PHONE,
  connection,
  heard,
  inPlay,
  nudge,
  seated,
  shown,
  stats,
  ticks,
  until,
  useArcade,
} from "./arcade.js";
import { exportSite, freePort, serveFolder } from "./harness.js";

const arcade = useArcade();
const FIRST_VISIT_KB = { sumo: 120, snake: 120, bomber: 120, race: 200, voxel: 200 };
const STRICT_CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Plays on until the game has stepped, and gives how it is connected. */
async function playsOn(page, game) {
  await seated(page);
  if (game === "bomber" && (await stats(page)).connection === "online") await page.keyboard.press("Space");
  await inPlay(page);
  if (game !== "bomber") await ticks(page, 3);
  return (await stats(page)).connection;
}

for (const game of GAMES) {
  const mostKb = FIRST_VISIT_KB[game];
  test(`a first visit to ${game} is at most ${mostKb} kB in Brotli`, async (t) => {
    // The longer language, with the touch controls.
    const page = await arcade.page({ ...PHONE, viewport: { width: 320, height: 400 }, locale: "ja-JP" });
    const responses = [];
    page.on("response", (response) => responses.push([response.url(), response.headers()]));
    await arcade.open({ game, name: "Ann", room: "first" }, { page });
    assert.equal(await playsOn(page, game), "online");
    await page.close();
    const files = new Map(responses);
    const total = { wasm: 0, rest: 0 };
    for (const [url, headers] of files) {
      if (url.endsWith(".wasm")) assert.equal(headers["content-encoding"], "br");
      total[url.endsWith(".wasm") ? "wasm" : "rest"] += Number(headers["content-length"] ?? NaN);
    }
    t.diagnostic(
      `${game}: ${total.wasm + total.rest} bytes as the relay sends them, in ${files.size} files; ${total.wasm} are wasm`,
    );
    assert.ok(total.wasm > 0 && total.wasm + total.rest <= mostKb * 1000);
  });
}

test("the exported folder and the single file on disk each play all five games offline", async (t) => {
  const host = await serveFolder(exportSite(), { prefix: "deep/in%20here/" });
  t.after(host.stop);
  const folder = exportSite("--single-file");
  assert.deepEqual(readdirSync(folder), ["index.html"]);
  const page = await arcade.page({ viewport: { width: 400, height: 360 } });
  for (const site of [host.url, `${pathToFileURL(folder)}/index.html`]) {
    for (const game of GAMES) {
      await arcade.open({ game, name: "Ann" }, { page, site });
      assert.equal(await playsOn(page, game), "offline");
    }
  }
});

test("the single file has the front page, its panels and the course reader, and takes the query's relay", async () => {
  const site = `${pathToFileURL(exportSite("--single-file"))}/index.html`;
  const page = await arcade.open({ lang: "ja" }, { site });
  await until(
    page,
    () => [...document.querySelectorAll(".lobby img")].filter((image) => image.naturalWidth).length === 5,
  );
  await arcade.play({ relay: arcade.relay.url, room: "disk" }, { page, site });
  await connection(page, "online");
  await page.evaluate(() => void (navigator.clipboard.writeText = async (link) => (window.copied = link)));
  await page.getByRole("button", { name: "Copy invite link" }).click();
  assert.equal(await until(page, () => window.copied), `${arcade.relay.url}?game=sumo&room=disk`);
  await arcade.play({ game: "race" }, { page, site });
  await page.keyboard.press("KeyC");
  await page
    .locator("input[type=file]")
    .setInputFiles(fileURLToPath(new URL("../course/files/bean.png", import.meta.url)));
  await shown(page, "A bot takes");
});

test("a bar shows how much of the game has come", async () => {
  const page = await arcade.page();
  await page.addInitScript(() => {
    const realFetch = fetch;
    window.fetch = async (...request) => {
      const bytes = new Uint8Array(await (await realFetch(...request)).arrayBuffer());
      const half = bytes.length >> 1;
      const start = (out) => {
        out.enqueue(bytes.slice(0, half));
        window.finish = () => [out.enqueue(bytes.slice(half)), out.close()];
      };
      return new Response(new ReadableStream({ start }));
    };
  });
  await arcade.open({ game: "sumo", name: "Ann" }, { page });
  await page.getByRole("progressbar", { name: "Loading" }).waitFor();
  await until(page, () => Math.abs(probe.find("progress").value - 0.5) < 0.01);
  await page.evaluate(() => window.finish());
  await inPlay(page);
  assert.equal(await page.getByRole("progressbar").count(), 0);
});

test("a page cached from before a deploy still plays, and a part that has gone offers a reload", async (t) => {
  const folder = exportSite("--title", "Old");
  const old = readFileSync(path.join(folder, "index.html"), "utf8");
  cpSync(exportSite("--title", "New"), folder, { recursive: true });
  writeFileSync(path.join(folder, "index.html"), old);
  const host = await serveFolder(folder);
  t.after(host.stop);
  const page = await arcade.play({}, { site: host.url });
  assert.equal(await page.title(), "Sumo · Old");
  rmSync(path.join(folder, "assets"), { recursive: true });
  await page.keyboard.press("KeyN");
  await page.getByRole("button", { name: "Reload" }).waitFor();
  await ticks(page, 3);
});

test("a public page that cannot reach a relay on localhost says why, and plays offline", async (t) => {
  const host = await serveFolder(exportSite());
  t.after(host.stop);
  const page = await arcade.play(
    { relay: `http://localhost:${await freePort()}` },
    { site: host.url.replace("127.0.0.1", "games.example") },
  );
  await shown(page, "A relay on your own computer");
  await connection(page, "offline");
});

test("the exported site plays from a plain file server, under a prefix and a strict CSP", async (t) => {
  const site = await serveFolder(exportSite(), {
    prefix: "games/",
    headers: { "content-security-policy": STRICT_CSP },
  });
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
  await page.route("**/*.wasm", (route) =>
    route.fulfill({ contentType: "text/html", body: "<!doctype html>" }),
  );
  await arcade.open({ game: "sumo" }, { page });
  assert.match((await heard(page, "error")).message, /^http:.+\.wasm: not a wasm file$/);
  await shown(page, "not a wasm file");
});

test("an unknown game gets one clear message", async () => {
  const page = await arcade.open({ game: "chess" });
  await shown(page, "There is no game “chess” here.");
  assert.deepEqual(await page.evaluate(() => probe.heard("error").map(({ reason }) => reason)), [
    "unknown_game",
  ]);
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
  await arcade.play({ relay: "ws://relay.example/" }, { page, site });
  await shown(page, "An https page cannot reach a ws:// relay");
  await connection(page, "offline");
});

test("the game plays on when storage throws", async () => {
  const page = await arcade.page();
  await page.addInitScript(() => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, {
        get: () => {
          throw new DOMException("denied", "SecurityError");
        },
      });
    }
  });
  await arcade.play({}, { page });
  const place = await nudge(page);
  await page.getByRole("button", { name: "日本語" }).click();
  await shown(page, "オンライン");
  await inPlay(page);
  assert.deepEqual((await stats(page)).position, place);
});
