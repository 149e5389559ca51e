// The main paths in WebKit. Its driver cannot run a script before a page's own, so these tests have no probe.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { Key } from "selenium-webdriver";
import { GAMES, eventually } from "./arcade.js";
import { launchWebKit, servePage, startRelay } from "./harness.js";
import { inspect } from "./sweep/inspect.js";

let webkit, driver, relay;
before(async () => {
  [webkit, relay] = await Promise.all([launchWebKit(), startRelay()]);
  ({ driver } = webkit);
  await driver.manage().window().setRect({ width: 600, height: 460 });
});
after(() => Promise.all([webkit?.stop(), relay?.stop()]));

const inPage = (script, ...args) => driver.executeScript(script, ...args);
const stats = () => inPage(() => document.querySelector("warpback-game")?.stats?.());
const waitFor = (check) => eventually(async () => check((await stats()) ?? {}), check);

// This driver cannot read the console, so a game that has crashed would otherwise show only as a wait that timed out.
afterEach(async (t) => {
  const refusal = await inPage(
    () => document.querySelector("warpback-game")?.shadowRoot?.querySelector(".veil .message")?.textContent,
  );
  if (refusal) t.diagnostic(`the page says: ${refusal}`);
});

/** Waits for something in the game that a person could see, and returns where it is. */
function find(selector, text = "") {
  const locate = (selector, text) => {
    const all = [...(document.querySelector("warpback-game")?.shadowRoot?.querySelectorAll(selector) ?? [])];
    const box = all
      .find((element) => element.textContent.includes(text) && element.checkVisibility())
      ?.getBoundingClientRect();
    return box && { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
  };
  return eventually(() => inPage(locate, selector, text), `${selector} ${text}`);
}

const click = async (selector, text) =>
  driver
    .actions()
    .move({ ...(await find(selector, text)), duration: 0 })
    .click()
    .perform();
const type = (...keys) =>
  driver
    .actions()
    .sendKeys(...keys)
    .perform();

/** A person sees only painted frames, and the page finishes its layout in the step before each paint. */
async function layoutFaults() {
  await driver.executeAsyncScript((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return (await inPage(inspect, { isTouch: false })).faults;
}

for (const game of GAMES) {
  test(`WebKit: ${game} plays online by keyboard, with no desync`, async () => {
    await driver.get(`${relay.url}?${new URLSearchParams({ game, name: "Ann", room: "webkit", seats: 1 })}`);
    if (game === "bomber") await click(".game-choices button", "Easy");
    const { position: from, tick } = await eventually(
      async () => ((await stats())?.position ? stats() : null),
      "a body in play",
    );
    await find(".score-line", "Ann");
    // The arcade gives the game the keys once it has drawn its first frame, which can be after the player has a body.
    await eventually(() => inPage(() => document.activeElement.matches("warpback-game")), "the focus");
    const keys = game === "voxel" ? ["w", Key.SPACE] : [Key.ARROW_UP];
    for (const key of keys) await driver.actions().keyDown(key).perform();
    await waitFor(
      ({ position }) =>
        position && Math.hypot(position.x - from.x, position.y - from.y, position.z - from.z) >= 1,
    );
    await driver.actions().clear();
    // A checksum comes once a second.
    if (game !== "bomber") await waitFor((now) => now.tick > tick + 130);
    const { connection, desyncs } = await stats();
    assert.deepEqual({ connection, desyncs }, { connection: "online", desyncs: 0 });
    if (["race", "voxel"].includes(game)) await find(".backdrop");
  });
}

test("WebKit: the layout is sound, compact and roomy, with the menu, a panel and the chat", async () => {
  await driver.get(`${relay.url}?game=sumo&name=Ann&room=layout&seats=1`);
  await find(".score-line", "Ann");
  for (const [press, opened] of [
    [".tool-menu", ".tool-net"],
    [".tool-net", ".net dl"],
  ]) {
    await click(press);
    await find(opened);
    assert.deepEqual(await layoutFaults(), []);
  }
  await type(Key.ESCAPE, "t");
  await find(".say input");
  await type("hello", Key.ENTER);
  await find(".latest", "Ann hello");
  await driver.manage().window().setRect({ width: 1000, height: 700 });
  await find(".log", "Ann hello");
  await find(".board", "Ann");
  assert.deepEqual(await layoutFaults(), []);
  await driver.manage().window().setRect({ width: 600, height: 460 });
});

test("WebKit: a sandboxed frame takes a name and plays", async (t) => {
  const frame = `<iframe sandbox="allow-scripts" src="${relay.url}?game=sumo&room=sandbox&embed" width="560" height="340" style="border: 0"></iframe>`;
  await driver.get(await servePage(t, `<body style="margin: 0">${frame}`));
  await driver.switchTo().frame(0);
  await click(".join input");
  await type("Ann", Key.ENTER);
  await waitFor(({ connection, position }) => connection === "online" && position);
  assert.equal((await relay.rooms()).find(({ room }) => room === "sandbox").players, 1);
});
