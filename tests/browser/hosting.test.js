// The relay behind the real nginx and Caddy, each run on the example that the guide gives, and with TLS of its own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connection, eventually, inPlay, nudge, seated, stats, until, useArcade } from "./arcade.js";
import { freePort, scratchFolder, startRelay } from "./harness.js";
import { caddyOn, cert, example, key, nginxOn, runProxy, status } from "./proxies.js";

const arcade = useArcade();
const securePage = () => arcade.page({ ignoreHTTPSErrors: true });

const PROXIES = {
  nginx: (port, relay) =>
    nginxOn(`127.0.0.1:${port}`, [
      ["127.0.0.1:8080", `127.0.0.1:${relay.port}`],
      // Just over the relay's ping, so that the test need not wait a minute.
      ["60s", "12s"],
    ]),
  caddy: (port, relay) => caddyOn(port, "Caddyfile", [["127.0.0.1:8080", `127.0.0.1:${relay.port}`]]),
};

async function behind(t, name) {
  const relay = await startRelay({ args: ["--config", example("warpback.toml"), "--data", scratchFolder()] });
  t.after(relay.stop);
  const port = await freePort();
  await runProxy(t, name, port, PROXIES[name](port, relay));
  return { relay, site: `https://games.example:${port}/games` };
}

for (const name of Object.keys(PROXIES)) {
  test(`behind ${name} at /games, everything keeps the prefix, a class gets in, and addresses cannot be forged`, async (t) => {
    const { site, relay } = await behind(t, name);
    const page = await securePage();
    const urls = [];
    page
      .on("request", (request) => urls.push(request.url()))
      .on("websocket", (socket) => urls.push(socket.url().replace("wss", "https")));
    await arcade.play({}, { page, site });
    await connection(page, "online");
    await nudge(page);
    assert.deepEqual(
      [urls.slice(1).filter((url) => !url.startsWith(`${site}/`)), urls.includes(`${site}/ws`)],
      [[], true],
    );

    await page.evaluate(async () => {
      for (let pupil = 0; pupil < 30; pupil++) {
        const game = document.body.appendChild(probe.game().cloneNode());
        Object.entries({ game: "bomber", room: `class${pupil >> 1}`, hidden: "" }).forEach(([name, value]) =>
          game.setAttribute(name, value),
        );
        await new Promise((resolve) => game.addEventListener("ready", resolve));
      }
    });
    await eventually(async () => (await relay.rooms()).reduce((sum, room) => sum + room.players, 0) === 31);

    const guesses = await Promise.all(
      Array.from({ length: 45 }, (_, number) =>
        status(`${site}/api/rooms/k3x9bq`, { "x-forwarded-for": `192.0.2.${number}` }),
      ),
    );
    assert.deepEqual([...new Set(guesses)].sort(), [404, 429]);
    assert.deepEqual(
      await Promise.all(["healthz", "metrics", "metrics/"].map((route) => status(`${site}/${route}`))),
      [200, 404, 404],
    );
  });
}

test("a quiet room outlasts the proxies' read timeout", async (t) => {
  const outcomes = await Promise.all(
    Object.keys(PROXIES).map(async (name) => {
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
    }),
  );
  assert.deepEqual(outcomes, [
    [1, "online"],
    [1, "online"],
  ]);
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
