// The relay behind the real nginx and Caddy, each run on the example that the guide gives, and with TLS of its own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import https from "node:https";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { connection, eventually, inPlay, nudge, seated, stats, until, useArcade } from "./arcade.js";
import { findProgram, freePort, scratchFolder, startRelay } from "./harness.js";

const arcade = useArcade();
const folder = scratchFolder();
const [cert, key] = ["cert.pem", "key.pem"].map((name) => path.join(folder, name));
execFileSync("openssl", ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=games.example", "-addext", "subjectAltName=DNS:games.example", "-out", cert, "-keyout", key], { stdio: "pipe" });

const example = (name) => fileURLToPath(new URL(`../../examples/hosting/${name}`, import.meta.url));
const securePage = () => arcade.page({ ignoreHTTPSErrors: true });

/** Asks from another loopback address than the proxy's own, which the relay trusts. */
async function status(address, headers = {}) {
  const { host, port, pathname } = new URL(address);
  const request = https.get({ host: "127.0.0.1", localAddress: "127.0.0.2", port, path: pathname, ca: readFileSync(cert), headers: { host, ...headers } });
  return (await once(request, "response"))[0].resume().statusCode;
}

/** The example, with this test's ports and files in place of the host's. */
function adapt(name, changes) {
  return changes.reduce((text, [from, to]) => (assert.ok(text.includes(from), from), text.replace(from, to)), readFileSync(example(name), "utf8"));
}

const PROXIES = {
  nginx(port, relay) {
    const server = adapt("nginx.conf", [
      ["443", `127.0.0.1:${port}`],
      ["127.0.0.1:8080", `127.0.0.1:${relay.port}`],
      ["/etc/ssl/games.example/fullchain.pem", cert],
      ["/etc/ssl/games.example/privkey.pem", key],
      // Just over the relay's ping, so that the test need not wait a minute.
      ["60s", "12s"],
    ]);
    const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder};`).join("");
    writeFileSync(path.join(folder, "nginx.conf"), `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${scratch}\n${server} }`);
    return ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  },
  caddy(port, relay) {
    const site = adapt("Caddyfile", [
      ["games.example {", `games.example:${port} {\nbind 127.0.0.1\ntls ${cert} ${key}`],
      ["127.0.0.1:8080", `127.0.0.1:${relay.port}`],
    ]);
    writeFileSync(path.join(folder, "Caddyfile"), `{\nadmin off\nauto_https off\n}\n${site}`);
    return ["run", "--config", path.join(folder, "Caddyfile")];
  },
};

async function behind(t, name) {
  const relay = await startRelay({ args: ["--config", example("warpback.toml"), "--data", scratchFolder()] });
  t.after(relay.stop);
  const port = await freePort();
  const env = { ...process.env, XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder };
  const proxy = spawn(findProgram(name), PROXIES[name](port, relay), { env, stdio: "ignore" });
  const closed = once(proxy, "close");
  t.after(() => (proxy.kill("SIGKILL"), closed));
  await eventually(() => fetch(`http://127.0.0.1:${port}`).catch(() => null), name);
  return { relay, site: `https://games.example:${port}/games` };
}

for (const name of Object.keys(PROXIES)) {
  test(`behind ${name} at /games, everything keeps the prefix, a class gets in, and addresses cannot be forged`, async (t) => {
    const { site, relay } = await behind(t, name);
    const page = await securePage();
    const urls = [];
    page.on("request", (request) => urls.push(request.url())).on("websocket", (socket) => urls.push(socket.url().replace("wss", "https")));
    await arcade.play({}, { page, site });
    await connection(page, "online");
    await nudge(page);
    assert.deepEqual([urls.slice(1).filter((url) => !url.startsWith(`${site}/`)), urls.includes(`${site}/ws`)], [[], true]);

    await page.evaluate(async () => {
      for (let pupil = 0; pupil < 30; pupil++) {
        const game = document.body.appendChild(probe.game().cloneNode());
        Object.entries({ game: "bomber", room: `class${pupil >> 1}`, hidden: "" }).forEach(([name, value]) => game.setAttribute(name, value));
        await new Promise((resolve) => game.addEventListener("ready", resolve));
      }
    });
    await eventually(async () => (await relay.rooms()).reduce((sum, room) => sum + room.players, 0) === 31);

    const guesses = await Promise.all(Array.from({ length: 45 }, (_, number) => status(`${site}/api/rooms/k3x9bq`, { "x-forwarded-for": `192.0.2.${number}` })));
    assert.deepEqual([...new Set(guesses)].sort(), [404, 429]);
    assert.deepEqual(await Promise.all(["healthz", "metrics", "metrics/"].map((route) => status(`${site}/${route}`))), [200, 404, 404]);
  });
}

test("a quiet room outlasts the proxies' read timeout", async (t) => {
  const outcomes = await Promise.all(Object.keys(PROXIES).map(async (name) => {
    const { site } = await behind(t, name);
    const page = await securePage();
    let sockets = 0;
    page.on("websocket", () => sockets++);
    await arcade.open({ game: "bomber", name: "Ann", room: "quiet" }, { page, site });
    await seated(page);
    // A hidden tab neither sends nor is sent any play. The proxy's clock is real, so this wait is too.
    await page.evaluate(() => probe.hide(true));
    await page.waitForTimeout(14_000);
    return [sockets, (await stats(page)).connection];
  }));
  assert.deepEqual(outcomes, [[1, "online"], [1, "online"]]);
});

test("the relay serves https and wss from certificate files, and pages rejoin after SIGTERM", async (t) => {
  const args = ["--tls-cert", cert, "--tls-key", key];
  const relay = await startRelay({ args });
  t.after(relay.stop);
  assert.match(relay.url, /^https:/);
  const page = await arcade.play({}, { page: await securePage(), site: relay.url });
  await nudge(page);
  await relay.stop();
  await connection(page, "reconnecting");
  t.after((await startRelay({ args, port: relay.port })).stop);
  await until(page, () => probe.stats().connection === "online");
  await inPlay(page);
});
