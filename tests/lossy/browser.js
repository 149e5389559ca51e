// Real pages in Chromium at one end of a lossy link, and at the other nginx with TLS in front of the relay.

import { writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findChromium, findProgram, launchBrowser, scratchFolder } from "../browser/harness.js";
import { example, nginxOn } from "../browser/proxies.js";
import { Child, cores } from "../peers/harness/processes.js";
import { WARPBACK } from "../peers/harness/servers.js";
import { punctuality } from "./punctuality.js";

const PAGES = 3;
/** A page must have noticed its link's stalls, and added a socket, within this time. */
export const WARM_UP_SECONDS = 90;
/** Loading a page takes the whole machine for a moment. */
const SETTLING_MS = 3000;

/**
 * Notes when each message of the relay's stream first arrives, by counting on each socket as the page itself does. A page
 * that is `keptToOne` socket never gets to ask for another.
 */
function watchSockets(keptToOne) {
  window.arrivals = [];
  let received = 0;
  window.WebSocket = class extends WebSocket {
    #next = 0;

    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        if (typeof data === "string") return;
        if (this.#next === null) return void (this.#next = new DataView(data).getUint32(0, true));
        if (this.#next++ !== received || data.byteLength === 0) return;
        received++;
        window.arrivals.push(performance.now());
      });
    }

    send(data) {
      const start = typeof data === "string" ? "" : new TextDecoder().decode(data.slice(0, 4));
      if (start === "BOND") this.#next = null;
      if (start === "WARP") received = 0;
      if (start || !keptToOne) super.send(data);
    }
  };
}

/** Steers, and stops painting, so that many pages fit on the machine. */
function play() {
  const game = document.querySelector("warpback-game");
  const session = game[Symbol.for("warpback.session")];
  Object.assign(game.shadowRoot.querySelector("canvas").style, { width: 0, height: 0 });
  let turns = 0;
  setInterval(() => (session.again(), session.stick(Math.cos(++turns), Math.sin(turns))), 150);
}

/** Returns the figures of pages that are kept to one socket, and of pages that do as they like. */
export async function measurePages(link, seconds) {
  const serve = ["serve", "--config", example("warpback.toml"), "--data", scratchFolder(), "--json"];
  const relay = new Child(cores.either, WARPBACK, [...serve, "--listen", "127.0.0.1:8080"], link.relay);
  await relay.firstLine();
  const nginx = new Child(cores.either, findProgram("nginx"), nginxOn(`${link.relay.host}:443`), link.relay);
  const executablePath = path.join(scratchFolder(), "chromium");
  const script = `#!/bin/sh\nexec ${link.page.inside.join(" ")} "${findChromium()}" --no-proxy-server "$@"\n`;
  writeFileSync(executablePath, script, { mode: 0o755 });
  const browser = await launchBrowser({ executablePath });

  async function open(keptToOne) {
    const page = await browser.newPage({ ignoreHTTPSErrors: true, viewport: { width: 320, height: 240 } });
    await page.addInitScript(watchSockets, keptToOne);
    await page.goto(`https://${link.relay.host}/games/?game=sumo&name=Bench`, { timeout: 60_000 });
    await page.waitForFunction(() => document.querySelector("warpback-game")?.stats?.().tick > 0);
    await page.evaluate(play);
    const isBonded = () => document.querySelector("warpback-game").stats().sockets > 1;
    if (!keptToOne)
      await page.waitForFunction(isBonded, null, { timeout: WARM_UP_SECONDS * 1000, polling: 500 });
    return page;
  }

  const openGroup = (keptToOne) => Promise.all(Array.from({ length: PAGES }, () => open(keptToOne)));

  async function measure(pages) {
    const inEach = (work) => Promise.all(pages.map((page) => page.evaluate(work)));
    await sleep(SETTLING_MS);
    await inEach(() => (window.arrivals = []));
    await sleep(seconds * 1000);
    const stats = await inEach(() => document.querySelector("warpback-game").stats());
    if (stats.some(({ desyncs }) => desyncs > 0)) throw new Error("a page had a desync");
    return { ...punctuality(await inEach(() => window.arrivals)), sockets: stats.map((it) => it.sockets) };
  }

  try {
    const groups = await Promise.all([true, false].map(openGroup));
    return await Promise.all(groups.map(measure));
  } finally {
    await Promise.all([browser.close(), nginx.stop(), relay.stop()]);
  }
}
