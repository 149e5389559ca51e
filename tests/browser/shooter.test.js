// The shooter, which is the example that has a lobby, aiming, pictures and sounds.

/* global seen */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "vite";
import { PHONE, eventually, heard, inPlay, shown, stats, stepUntil, until, useArcade } from "./arcade.js";
import { scratchFolder, serveFolder, startRelay } from "./harness.js";
import { playing } from "./replays.js";

const EXAMPLES = fileURLToPath(new URL("../../target/debug/warpback-examples", import.meta.url));
const ASSETS = fileURLToPath(new URL("../../examples/shooter/assets", import.meta.url));
const MEDIA = readdirSync(ASSETS).filter((name) => /\.(png|wav|flac)$/.test(name));
const OFFLINE = { game: "shooter", name: "Ann", offline: "" };
/**
 * Whoever holds "right" from Red's first spawn, or from any of Blue's, is stopped at this x by the back wall of Blue's
 * base. So two players meet there, however late a slow machine lets go of a key.
 */
const BACK_WALL = 1050;

const arcade = useArcade();
let host;
before(async () => (host = await startRelay({ command: [EXAMPLES, "--listen"] })));
after(() => host.stop());

/** Gives a page `seen`, which has all that its canvas has written and drawn, and each sample that it has played. */
function watch() {
  const seen = (window.seen = { texts: new Set(), sprites: new Map(), sources: [] });
  const spy = ({ prototype }, name, note) => {
    const real = prototype[name];
    prototype[name] = function (...details) {
      note(this, ...details);
      return real.apply(this, details);
    };
  };
  const NAMES = { "168,24": "red shot", "168,72": "blue shot", "168,0": "red wreck", "168,48": "blue wreck" };
  spy(CanvasRenderingContext2D, "fillText", (_, text) => seen.texts.add(text));
  spy(CanvasRenderingContext2D, "drawImage", (pen, _, left, top, width) => {
    const name = width === 24 && NAMES[[left, top]];
    if (!name) return;
    const { a, b } = pen.getTransform();
    seen.sprites.set(name, { degrees: Math.round((Math.atan2(b, a) * 180) / Math.PI) });
  });
  spy(AudioBufferSourceNode, "start", (source) => seen.sources.push(source));
}

async function watchedPage(options) {
  const page = await arcade.page(options);
  await page.addInitScript(watch);
  return page;
}

/** Opens a match with no bots, on a stepped clock. */
async function playAlone(page) {
  await page.addInitScript(() => probe.step(0));
  await arcade.open({ ...OFFLINE, options: "bots=off" }, { page, site: host.url });
  await stepUntil(page, () => probe.game()?.shadowRoot && probe.find(".match-lobby:not([hidden])"));
  await page.evaluate(() => probe.session().act_in_lobby("ready", 1));
  await stepUntil(page, () => (probe.step(100), seen.texts.has("You are Red. Go!")));
}

/** Waits until a canvas has the very colours of the paving and of a robot, as it does only if they are drawn sharp. */
const showsPictures = (page, selector = "canvas") =>
  until(
    page,
    async (selector) => {
      await probe.paint();
      const canvas = probe.game() ? probe.find(selector) : document.querySelector(selector);
      if (!canvas?.width) return false;
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const colours = new Set(new Uint32Array(data.buffer));
      const [paving, red, blue] = [0xff8db9d2, 0xff4b50f2, 0xfff58f3d].map((abgr) => colours.has(abgr));
      return paving && (red || blue);
    },
    selector,
  );

async function shooterEntry() {
  const { games } = await (await fetch(`${host.url}site.json`)).json();
  return games.find(({ name }) => name === "shooter");
}

function exportExamples(...args) {
  const folder = path.join(scratchFolder(), "site");
  execFileSync(EXAMPLES, ["export", folder, ...args]);
  return folder;
}

/** Returns the direction from a page's own player to another, once both are at the back wall. */
const wayTo = (page, name) =>
  until(
    page,
    ([name, wall]) => {
      const [own, other] = [probe.stats().position, probe.row(name)?.position];
      if (![own, other].every((at) => at?.x > wall - 1)) return null;
      const distance = probe.distance(own, other);
      return { x: (other.x - own.x) / distance, y: (other.y - own.y) / distance };
    },
    [name, BACK_WALL],
  );

test("a mouse and two thumbs each win a match, from the lobby and back to it", async () => {
  const query = { game: "shooter", room: "duel", seats: 4, options: "limit=1&bots=off" };
  const ann = await arcade.open({ ...query, name: "Ann" }, { page: await watchedPage(), site: host.url });
  await shown(ann, "0 of 1 ready");
  const bob = await arcade.open(
    { ...query, name: "Bob" },
    { page: await watchedPage(PHONE), site: host.url },
  );
  const both = (action) => Promise.all([ann, bob].map(action));

  for (const team of ["Red", "Blue"]) {
    await bob.getByRole("button", { name: `Join ${team}` }).tap();
    await both((page) => page.locator(".roster .group", { hasText: team }).getByText("Bob").waitFor());
  }
  await ann.getByRole("button", { name: "Ready" }).click();
  await shown(bob, /Starting in \d+/);
  await bob.getByRole("button", { name: "Ready" }).tap();

  const devtools = await bob.context().newCDPSession(bob);
  const touch = (type, ...points) =>
    devtools.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
  const [LEFT_THUMB, PUSHED_RIGHT, RIGHT_THUMB] = [
    [80, 600],
    [140, 600],
    [300, 600],
  ];

  async function meet() {
    await both((page) => until(page, () => probe.me() && probe.find(".match-lobby").hidden));
    await both(inPlay);
    await ann.getByRole("application").focus();
    await ann.keyboard.down("KeyD");
    await touch("touchStart", LEFT_THUMB);
    await touch("touchMove", PUSHED_RIGHT);
  }

  async function finish(matches, { line, wreck, result }) {
    await both((page) =>
      until(page, ([line, wreck]) => seen.texts.has(line) && seen.sprites.has(wreck), [line, wreck]),
    );
    await Promise.all([ann.keyboard.up("KeyD"), ann.mouse.up(), touch("touchEnd")]);
    await both((page) => until(page, (matches) => probe.heard("gameover").length === matches, matches));
    await both((page) => shown(page, result));
  }

  await meet();
  const [toBob, area] = [await wayTo(ann, "Bob"), await ann.locator(".play").boundingBox()];
  await ann.mouse.move(area.x + area.width / 2 + toBob.x * 90, area.y + area.height / 2 + toBob.y * 90);
  await ann.mouse.down();
  await finish(1, { line: "Ann knocked out Bob", wreck: "blue wreck", result: "Red wins!" });

  await ann.getByRole("button", { name: "Again" }).click();
  await ann.getByRole("region", { name: "Lobby" }).waitFor();
  await bob.getByRole("button", { name: "Again" }).tap();
  await until(bob, () => probe.row("Ann")?.score === 0);
  await meet();
  const toAnn = await wayTo(bob, "Ann");
  await touch("touchStart", PUSHED_RIGHT, RIGHT_THUMB);
  await touch("touchMove", PUSHED_RIGHT, [RIGHT_THUMB[0] + toAnn.x * 50, RIGHT_THUMB[1] + toAnn.y * 50]);
  assert.equal(await bob.locator(".stick[style]").count(), 2);
  await finish(2, { line: "Bob knocked out Ann", wreck: "red wreck", result: "Blue wins!" });

  await bob.getByRole("button", { name: "Lobby" }).tap();
  await shown(bob, "0 of 2 ready");
  for (const { connection, desyncs } of await both(stats))
    assert.deepEqual({ connection, desyncs }, { connection: "online", desyncs: 0 });

  await ann.getByRole("button", { name: "Replay" }).click();
  await playing(ann);
  await showsPictures(ann, ".replay canvas");

  // A page of a later build shows the replay with the build that the relay has kept, in a sandboxed frame.
  await ann.getByRole("button", { name: "Share or save" }).click();
  const link = await eventually(() => ann.getByLabel("The replay's link").inputValue());
  await both((page) => page.close());
  const [friend, { build: id }] = [await arcade.page(), await shooterEntry()];
  await friend.route("**/files.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replaceAll(id, "0".repeat(id.length)) });
  });
  await friend.goto(link);
  await playing(friend);
  await showsPictures(friend.frames().at(1));
});

test("a gamepad's right stick aims and fires while its left one walks", async () => {
  const page = await watchedPage();
  await page.addInitScript(() => {
    const fields = { connected: true, mapping: "standard", axes: (window.axes = [0, 0, 0, 0]), buttons: [] };
    navigator.getGamepads = () => [
      Object.create(Gamepad.prototype, Object.getOwnPropertyDescriptors(fields)),
    ];
  });
  await playAlone(page);
  await page.getByRole("application").focus();
  const from = (await stats(page)).position;
  await page.evaluate(() => [seen.sprites.clear(), window.axes.splice(0, 4, -1, 0, 0, -1)]);
  await stepUntil(page, () => seen.sprites.get("red shot")?.degrees === -90);
  await stepUntil(page, (x) => probe.stats().position.x < x - 20, from.x);
  assert.equal((await stats(page)).position.y, from.y);
});

test("music loops and samples play after a gesture, and the mute stops both", async () => {
  const page = await watchedPage();
  const count = (isLoop) =>
    page.evaluate((isLoop) => seen.sources.filter(({ loop }) => loop === isLoop).length, isLoop);
  const stateBecomes = (state) => stepUntil(page, (state) => seen.sources[0]?.context.state === state, state);
  await playAlone(page);
  assert.deepEqual([await count(true), await count(false)], [0, 0]);

  await page.getByRole("application").click();
  await stateBecomes("running");
  await page.keyboard.down("Space");
  await stepUntil(page, () => seen.sources.some(({ loop }) => !loop));
  assert.equal(
    await page.evaluate(() => Math.round(seen.sources.find(({ loop }) => loop).buffer.duration)),
    16,
  );

  await page.keyboard.press("KeyM");
  await stateBecomes("suspended");
  const played = await count(false);
  await page.evaluate(() => [seen.sprites.clear(), Array.from({ length: 50 }, () => probe.step(20))]);
  assert.deepEqual(
    [await page.evaluate(() => seen.sprites.has("red shot")), await count(false)],
    [true, played],
  );

  await page.keyboard.press("KeyM");
  await stateBecomes("running");
  await stepUntil(page, (played) => seen.sources.length > played + 1, played);
  assert.equal(await count(true), 1);
});

test("the assets have hashed names, and the progress bar counts them", async () => {
  const page = await arcade.page();
  const names = [];
  page.on("request", (request) => names.push(path.basename(request.url())));
  let letMusicCome;
  const isAllowed = new Promise((resolve) => (letMusicCome = resolve));
  await page.route("**/*.flac", (route) => isAllowed.then(() => route.continue()));
  await arcade.open(OFFLINE, { page, site: host.url });

  const { bytes } = await shooterEntry();
  const withoutMusic = 1 - readFileSync(path.join(ASSETS, "music.flac")).length / bytes;
  await page.getByRole("progressbar", { name: "Loading" }).waitFor();
  await until(page, (share) => Math.abs(probe.find("progress").value - share) < 0.001, withoutMusic);
  letMusicCome();
  await showsPictures(page);
  assert.equal(await page.getByRole("progressbar").count(), 0);
  for (const { name, ext } of MEDIA.map(path.parse))
    assert.ok(
      names.some((asked) => new RegExp(`${name}-[0-9a-f]{12}\\${ext}$`).test(asked)),
      `${name} in ${names}`,
    );
});

test("the folder, the single file and the npm package each have the pictures and the sounds", async (t) => {
  const root = scratchFolder();
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: root, encoding: "utf8", stdio: "pipe" });
  writeFileSync(path.join(root, "package.json"), `{ "private": true, "type": "module" }`);
  writeFileSync(
    path.join(root, "index.html"),
    `<!doctype html><warpback-game game="shooter" name="Ann" offline></warpback-game><script type="module">import "warpback";</script>`,
  );
  const tarball = run("npm", "pack", "--silent", exportExamples("--npm")).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  await build({ root, base: "./", logLevel: "error" });

  const hosts = await Promise.all(
    [exportExamples(), path.join(root, "dist")].map((folder) => serveFolder(folder, { prefix: "deep/" })),
  );
  t.after(() => Promise.all(hosts.map(({ stop }) => stop())));
  const singleFile = `${pathToFileURL(exportExamples("--single-file"))}/index.html`;
  for (const site of [...hosts.map(({ url }) => url), singleFile]) {
    const page = await watchedPage();
    const complaints = [];
    page.on(
      "console",
      (message) => message.text().startsWith("warpback:") && complaints.push(message.text()),
    );
    await arcade.open(OFFLINE, { page, site });
    await heard(page, "ready");
    await showsPictures(page);
    await page.getByRole("button", { name: "Join Blue" }).click();
    await until(page, () => seen.sources.some(({ loop }) => loop));
    assert.deepEqual(complaints, []);
    await page.close();
  }
});

for (const [fault, response, message] of [
  ["missing", { status: 404 }, /sprites-\w+\.png: HTTP 404/],
  [
    "corrupt",
    { body: readFileSync(path.join(ASSETS, "sprites.png")).subarray(0, 40) },
    /sprites\.png cannot be decoded/,
  ],
  [
    "replaced by a web page",
    { contentType: "text/html", body: "<!doctype html>" },
    /sprites\.png cannot be decoded/,
  ],
]) {
  test(`a picture that is ${fault} is named on the page`, async () => {
    const page = await arcade.page();
    await page.route("**/*sprites-*.png", (route) => route.fulfill(response));
    await arcade.open(OFFLINE, { page, site: host.url });
    assert.match((await heard(page, "error")).message, message);
    await shown(page, message);
  });
}
