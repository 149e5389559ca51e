// Records what the binary in WARPBACK_BIN does. `tests/released/record` runs this on a release's binary.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { connection, inPlay, ticks, useArcade } from "../browser/arcade.js";
import { exportSite, startRelay } from "../browser/harness.js";
import { PLACEHOLDER_RELAY, frozen } from "./frozen.js";
import { visitor } from "./playing.js";
import { SURVEYS } from "./survey/index.js";
import { dumpBusyRedis } from "./survey/redis.js";

const arcade = useArcade();
/** These headers describe one response, and not the kind of file. */
const UNRECORDED = ["connection", "content-encoding", "content-length", "date", "etag"];

function write(name, value) {
  // A frame is a pair of a time and bytes, and reads best on one line.
  const json = JSON.stringify(value, null, 2).replace(/\[\s+(\d+),\s+("\w+")\s+\]/g, "[$1, $2]");
  writeFileSync(frozen(name), `${json}\n`);
}

/** A proxy that notes what the relay sends on a WebSocket after the page's hello, and when. */
async function startTap(t, port) {
  const frames = [];
  const server = net.createServer((near) => {
    const far = net.connect(port, "127.0.0.1");
    for (const socket of [near, far]) socket.setNoDelay().on("error", () => {});
    near.pipe(far).pipe(near);
    near.once("data", (request) => {
      if (!request.includes("GET /ws")) return;
      near.once("data", () => {
        const hello = Date.now();
        far.on("data", (bytes) => frames.push([Date.now() - hello, bytes.toString("hex")]));
      });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}/`, frames };
}

test("the exported site", () => {
  rmSync(frozen("site"), { recursive: true, force: true });
  cpSync(exportSite("--games", "sumo", "--relay", PLACEHOLDER_RELAY), frozen("site"), { recursive: true });
});

test("what the relay sends one player, until it is told to stop", async (t) => {
  const relay = await startRelay();
  t.after(relay.stop);
  const tap = await startTap(t, relay.port);
  const page = await arcade.page();
  const names = ["index.html", "warpback.js", "site.json"];
  page.on("request", (request) => names.push(new URL(request.url()).pathname.slice(1) || "index.html"));
  await arcade.open(visitor("sumo", "upgrade"), { page, site: tap.url });
  await inPlay(page);
  await ticks(page, 300);

  // The site's entries have headers of their own. The files under hashed names go by their extension.
  const headers = {};
  for (const name of names) {
    const sent = [...(await fetch(relay.url + name)).headers];
    const kept = sent.filter(([header]) => !UNRECORDED.includes(header));
    headers[name.includes("/") ? path.extname(name) : name] = Object.fromEntries(kept);
  }

  await relay.stop();
  await connection(page, "reconnecting");
  const [, close] = tap.frames.pop();
  assert.match(close, /^88..03e9/, "the last frame closes the socket with the code 1001");
  write("session.json", { headers, frames: tap.frames, close });
});

test("what the relay keeps in Redis", async (t) => write("redis.json", await dumpBusyRedis(t, arcade)));

test("the interface", async (t) => {
  const facts = {};
  for (const [subject, survey] of Object.entries(SURVEYS)) {
    facts[subject] = [...new Set(await survey(t, arcade))].sort();
  }
  write("interface.json", facts);
});
