import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  connection,
  eventually,
  heard,
  inPlay,
  nudge,
  shown,
  stats,
  ticks,
  until,
  useArcade,
  useTool,
} from "./arcade.js";
import { servePage, startRelay } from "./harness.js";

const arcade = useArcade();
const GUIDE = readFileSync(new URL("../../docs/embedding.md", import.meta.url), "utf8");

/** The guide's own words: its first block of code that has `marker`, on this test's relay. */
const snippet = (marker) =>
  GUIDE.split("```")
    .find((block, index) => index % 2 && block.includes(marker))
    .replace(/^.*\n/, "")
    .replaceAll("https://games.example/", arcade.relay.url);
const game = (room, more = "") =>
  `<warpback-game game="sumo" room="${room}" name="Ann" seats="1" ${more}></warpback-game>`;
const visit = async (t, html, options) => arcade.open({}, { site: await servePage(t, html, options) });
/** Opens someone else's page, on another origin, that has the relay's script. */
const embed = (t, body, options) =>
  visit(t, `<script type="module" src="${arcade.relay.url}warpback.js"></script>${body}`, options);
const box = (page) =>
  page.evaluate(() => [probe.find("canvas").clientWidth, probe.find("canvas").clientHeight]);

async function join(scope) {
  await scope.getByLabel("Your name").fill("Ann");
  await scope.getByRole("button", { name: "Play", exact: true }).click();
  await inPlay(scope);
  await connection(scope, "online");
}

test("the guide's two lines play from another origin, under its strict CSP", async (t) => {
  const policy = snippet("wasm-unsafe-eval")
    .replace(/^[\w-]+:/, "")
    .replaceAll("wss://games.example", arcade.relay.url.replace("http", "ws"))
    .replaceAll("https://games.example", arcade.relay.url);
  const page = await arcade.page();
  const complaints = [];
  page.on(
    "console",
    (message) => /Content Security Policy/.test(message.text()) && complaints.push(message.text()),
  );
  const headers = {
    "content-security-policy": `default-src 'none'; img-src 'self'; ${policy.replace(/\s+/g, " ")}`,
  };
  await arcade.open({}, { page, site: await servePage(t, snippet("<warpback-game"), { headers }) });
  await join(page);
  await page.keyboard.press("KeyN");
  await shown(page, "Round trip");
  assert.deepEqual(complaints, []);
});

test("the embed button gives the guide's two lines and its frame; the frame plays, and takes no focus by itself", async (t) => {
  const source = await arcade.open({ game: "sumo", room: "friends", name: "Me" });
  await source.getByRole("button", { name: "Embed this game" }).click();
  await shown(source, "Paste these two lines");
  const given = await source
    .locator("textarea")
    .evaluateAll((fields) => fields.map((field) => `${field.value}\n`));
  assert.deepEqual(given, [snippet("<warpback-game"), snippet("<iframe")]);
  await source.close();

  const page = await visit(t, `<input autofocus>${given[1]}`);
  const frame = page.frames()[1];
  await heard(frame, "ready");
  assert.deepEqual(
    [await page.evaluate(() => document.activeElement.tagName), await frame.locator("header").isVisible()],
    ["INPUT", false],
  );
  await join(frame);
});

test("a sandboxed frame with no query string joins a private room by a typed code, and plays from memory", async (t) => {
  const maker = await arcade.play({ room: "k3x-9bq", private: "", seats: 2, name: "Bob" });
  const page = await visit(
    t,
    `<iframe sandbox="allow-scripts" src="${arcade.relay.url}" width="700" height="440"></iframe>`,
  );
  const frame = page.frames()[1];
  await frame.getByLabel("Have a code?").fill("Ｋ３Ｘ ９ｂｑ");
  await page.keyboard.press("Enter");
  await join(frame);
  await assert.rejects(frame.evaluate(() => localStorage.length));
  await until(maker, () => probe.row("Ann"));
  await useTool(frame, "Copy invite link");
  assert.match(await frame.getByLabel("Copy this link").inputValue(), /room=k3x-9bq/);
});

test("a site that the relay does not allow is told so, and plays offline", async (t) => {
  const relay = await startRelay({ args: ["--allowed-origins", "https://blog.example"] });
  t.after(relay.stop);
  const page = await embed(t, game("barred", `relay="${relay.url}"`));
  assert.equal((await heard(page, "error")).reason, "origin");
  await shown(page, "does not allow this site");
  await connection(page, "offline");
});

test("a full relay says so, and the page plays offline", async (t) => {
  const relay = await startRelay({ args: ["--max-clients", "1"] });
  t.after(relay.stop);
  await connection(await arcade.play({}, { site: relay.url }), "online");
  const page = await arcade.play({}, { site: relay.url });
  assert.equal((await heard(page, "error")).reason, "busy");
  await shown(page, "The relay is full");
});

test("beside a form, the game takes keys only while focused, and arrows then do not scroll", async (t) => {
  const page = await embed(t, `<input autofocus>${game("form")}<p style="height: 3000px">`);
  await inPlay(page);
  const { position } = await stats(page);
  await page.keyboard.type("wasd tn", { delay: 30 });
  await ticks(page, 6);
  assert.deepEqual(
    [await page.locator("body > input").inputValue(), (await stats(page)).position],
    ["wasd tn", position],
  );
  await page.mouse.click(360, 200);
  assert.notDeepEqual(await nudge(page), position);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Space");
  await ticks(page, 12);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

test("the host's styles do not reach the game but for its colours, and the game's stay inside", async (t) => {
  const hostile = `<style>* { font: italic 40px/3 serif !important; color: red !important; text-transform: uppercase; direction: rtl; --ink: pink; --colour: pink }
    canvas, button, div { display: none !important; padding: 50px }</style>`;
  const looks = (page) =>
    page.evaluate(() =>
      [".badge", ".tool-menu", ".help"].map((selector) => {
        const { font, color, backgroundColor, direction, textTransform, width, display } = getComputedStyle(
          probe.find(selector),
        );
        return { font, color, backgroundColor, direction, textTransform, width, display };
      }),
    );
  const [plain, styled] = [
    await embed(t, `<p class="button card">x</p>${game("plain", "offline")}`),
    await embed(t, hostile + game("hostile", "offline")),
  ];
  for (const page of [plain, styled]) await inPlay(page);
  assert.deepEqual(await looks(styled), await looks(plain));
  assert.deepEqual(
    await plain.evaluate(() => [
      document.styleSheets.length,
      getComputedStyle(document.querySelector("p")).padding,
    ]),
    [0, "0px"],
  );

  await plain.addStyleTag({ content: snippet("--warpback-accent") });
  await plain.evaluate(() => {
    probe.game().removeAttribute("name");
    probe.game().setAttribute("room", "other");
  });
  const colours = await plain.getByRole("button", { name: "Play", exact: true }).evaluate((button) => {
    const card = getComputedStyle(button.closest(".card"));
    return [card.backgroundColor, card.color, getComputedStyle(button).backgroundColor];
  });
  assert.deepEqual(colours, ["rgb(255, 255, 255)", "rgb(34, 34, 34)", "rgb(0, 102, 204)"]);
});

test("it fills whatever box it is given, and the screen", async (t) => {
  const page = await embed(t, `<body style="margin: 0"><div>${game("box")}</div>`);
  await inPlay(page);
  for (const [outer, own, size] of [
    ["width: 640px", "", [640, 360]],
    ["width: 300px", "", [300, 320]],
    ["width: 400px", "display: block; height: 200px", [400, 200]],
    ["width: 400px", "aspect-ratio: 2", [400, 200]],
    ["width: 400px", "min-height: 450px", [400, 450]],
    ["display: flex; width: 500px; height: 250px", "", [500, 250]],
    ["display: grid; grid-template: 220px / 330px", "", [330, 220]],
  ]) {
    await page.evaluate(
      ([outer, own]) => void ([probe.game().parentNode.style, probe.game().style] = [outer, own]),
      [outer, own],
    );
    assert.deepEqual(await box(page), size, `${outer} / ${own}`);
  }
  await useTool(page, "Full screen");
  await eventually(async () => (await box(page))[0] === 720);
  await page.keyboard.press("KeyF");
  await eventually(async () => (await box(page))[0] === 330);
});

test("it rests while it is scrolled away, and keeps its seat", async (t) => {
  const page = await embed(t, `${game("rest")}<p style="height: 3000px">`);
  await inPlay(page);
  const { position } = await stats(page);
  await page.evaluate(() => scrollTo(0, 2000));
  await until(page, () => probe.pendingFrames() === 0);
  await page.evaluate(() => scrollTo(0, 0));
  await ticks(page, 10);
  assert.deepEqual([(await stats(page)).position, (await stats(page)).connection], [position, "online"]);
});

test("it plays on through a move, comes back after being kept aside, and reads a false flag as off", async (t) => {
  const page = await embed(
    t,
    `<div>${game("moved", `offline="false" spectate="false"`)}</div><section></section>`,
  );
  await inPlay(page);
  await connection(page, "online");
  const isSame = await page.evaluate(async () => {
    const [game, session] = [probe.game(), probe.session()];
    document.querySelector("section").append(game);
    game.replaceChildren(document.createComment("a framework's"));
    game.setAttribute("room", "moved");
    game.className = "v-enter";
    await probe.frame();
    return probe.session() === session;
  });
  assert.ok(isSame);
  await page.getByRole("application").click();
  const place = await nudge(page);
  await page.evaluate(async () => {
    const game = probe.game();
    game.remove();
    await probe.frame();
    document.body.append(game);
  });
  await until(page, () => probe.heard("ready").length === 2 && probe.stats().position);
  assert.deepEqual((await stats(page)).position, place);
  await page.evaluate(() => probe.game().replaceWith(probe.game().cloneNode(true)));
  await until(page, () => probe.heard("ready").length === 3);
});

test("a game added and removed 50 times leaves no socket, listener, loop or memory, and its neighbour plays on", async (t) => {
  const page = await embed(t, game("stays", `style="height: 100px"`));
  await inPlay(page);
  const sockets = new Set();
  page.on("websocket", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  const devtools = await page.context().newCDPSession(page);
  async function cycle(times) {
    await page.evaluate(async (times) => {
      for (let time = 0; time < times; time++) {
        const game = probe.game().cloneNode();
        game.setAttribute("room", "goes");
        await new Promise((resolve) => document.body.appendChild(game).addEventListener("ready", resolve));
        game.remove();
      }
    }, times);
    await eventually(() => sockets.size === 0);
    await ticks(page, 2);
  }
  async function held() {
    await devtools.send("HeapProfiler.collectGarbage");
    const { jsEventListeners, nodes } = await devtools.send("Memory.getDOMCounters");
    const { usedSize } = await devtools.send("Runtime.getHeapUsage");
    return {
      jsEventListeners,
      nodes,
      usedSize,
      ...(await page.evaluate(() => ({
        frames: probe.pendingFrames(),
        wasm: probe.wasmBytes(),
        timers: probe.timers.size,
      }))),
    };
  }
  await cycle(5);
  const before = await held();
  await cycle(50);
  const after = await held();
  t.diagnostic(JSON.stringify({ before, after }));
  assert.deepEqual(
    [after.frames, after.timers, after.jsEventListeners],
    [1, before.timers, before.jsEventListeners],
  );
  assert.ok(
    after.nodes < before.nodes + 50 &&
      after.wasm <= before.wasm + 65536 &&
      after.usedSize < before.usedSize + 500_000,
  );
  assert.deepEqual([(await stats(page)).connection, (await stats(page)).desyncs], ["online", 0]);
});

test("two embedded games take two seats, share one wasm, and leave the focus alone", async (t) => {
  const twin = `<warpback-game game="sumo" room="twins" name="Ann"></warpback-game>`;
  const page = await embed(t, twin + twin);
  const bothOnline = () =>
    until(page, () => {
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
    return {
      stats: game.stats(),
      members: Object.getOwnPropertyNames(Object.getPrototypeOf(game)).filter(
        (name) => !name.endsWith("Callback"),
      ),
    };
  });
  const idle = {
    connection: "connecting",
    tick: 0,
    players: 0,
    position: null,
    rtt_ms: 0,
    drift: 0,
    warps: 0,
    desyncs: 0,
    player: null,
    name: null,
    seat: null,
    score: null,
    sockets: 0,
  };
  assert.deepEqual(fresh, { stats: idle, members: ["constructor", "stats"] });
  assert.equal((await heard(page, "ready")).game, "sumo");
  await connection(page, "online");
  assert.deepEqual(Object.keys(await stats(page)), Object.keys(idle));

  const [socket] = await Promise.all([
    page.waitForEvent("websocket"),
    page.evaluate(() => probe.game().setAttribute("room", "next")),
  ]);
  await connection(page, "online");
  await Promise.all([socket.waitForEvent("close"), page.evaluate(() => probe.game().remove())]);
  await until(page, () => probe.pendingFrames() === 0);
});
