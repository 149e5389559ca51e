import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, heard, inPlay, say, shown, stats, swipe, until, useArcade } from "./arcade.js";
import { servePage } from "./harness.js";
import { settle } from "./sweep/states.js";

const arcade = useArcade();

/** Ann on a desktop and Bob on a phone. Ann has the left of the board and, in a first game, the first move. */
async function duel(room) {
  const query = { game: "bomber", room, "turn-seconds": 120 };
  const ann = await arcade.open({ ...query, name: "Ann" });
  await until(ann, () => probe.stats()?.players === 1);
  const bob = await arcade.open({ ...query, name: "Bob" }, { page: await arcade.page(PHONE) });
  await Promise.all([ann, bob].map(inPlay));
  return [ann, bob];
}

/** The middle of a cell on the page. */
async function cell(page, x, y) {
  const board = await until(page, () => probe.board());
  return [board.x + (x + 0.5) * board.cell, board.y + (y + 0.5) * board.cell];
}

/** Presses a button that the view has drawn on the canvas. */
async function tapLabel(page, label) {
  const { x, y } = await until(page, (label) => probe.written().find(({ text }) => text === label), label);
  const canvas = await page.getByRole("application").boundingBox();
  await page.touchscreen.tap(canvas.x + x, canvas.y + y);
}

/** Opens someone else's page that has an offline game in it. */
async function embedded(t, style, options) {
  const html = `<meta name="viewport" content="width=device-width"><body style="${style}">
    <script type="module" src="${arcade.relay.url}warpback.js"></script>
    <warpback-game game="bomber" name="Ann" offline turn-seconds="120"></warpback-game>`;
  const page = await arcade.open({}, { page: await arcade.page(options), site: await servePage(t, html) });
  await inPlay(page);
  return page;
}

/** Makes a move, and waits until every page has had it from the relay. */
async function move(pages, act) {
  const before = await Promise.all(pages.map(stats));
  await act();
  for (const [index, page] of pages.entries())
    await until(page, (tick) => probe.stats().tick > tick, before[index].tick);
}

test("two pages play a whole match and a rematch begins, with a third watching and chatting", async () => {
  const [ann, bob] = await duel("match");
  const watcher = await arcade.open({ game: "bomber", room: "match", spectate: "" });
  await heard(watcher, "ready");
  await until(watcher, () => probe.stats().players === 2);
  const all = [ann, bob, watcher];
  const paces = [3, 4, 3].map((y) => async () => bob.touchscreen.tap(...(await cell(bob, 8, y))));

  // Ann sets a bomb above herself, and paces in its line of fire.
  await move(all, async () => ann.mouse.click(...(await cell(ann, 0, 3)), { button: "right" }));
  await say(watcher, "mind that bomb");
  for (const page of all) await shown(page, "mind that bomb");
  for (const [index, key] of ["ArrowDown", "ArrowUp", "ArrowDown"].entries()) {
    await move(all, paces[index]);
    assert.deepEqual((await stats(bob)).position, { x: 8, y: [3, 4, 3][index], z: 0 });
    await move(all, () => ann.keyboard.press(key));
  }

  assert.equal((await heard(ann, "gameover")).headline, "You lose");
  assert.equal((await heard(bob, "gameover")).headline, "You win!");
  for (const page of all) {
    assert.deepEqual(await page.evaluate(() => [probe.row("Bob").score, probe.stats().desyncs]), [1, 0]);
  }
  for (const page of [ann, bob]) await page.getByRole("button", { name: "Again" }).click();
  await until(ann, () => probe.stats().position?.y === 4);
});

test("a long press, or Shift and an arrow, sets a bomb in place of a step", async () => {
  const [ann, bob] = await duel("presses");
  await move([ann, bob], () => ann.keyboard.press("Shift+ArrowUp", { delay: 150 }));
  const [x, y] = await cell(bob, 8, 3);
  const touch = await bob.context().newCDPSession(bob);
  await move([ann, bob], () =>
    touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] }),
  );
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.deepEqual([(await stats(ann)).position.y, (await stats(bob)).position.y], [4, 4]);
});

/** Steps up, and waits for the bot's answer. */
async function stepUp(page, step) {
  const { tick } = await stats(page);
  await step();
  await until(page, (goal) => probe.stats().tick === goal && probe.stats().position.y === 3, tick + 2);
}

test("someone who waits alone reads the rules, and takes a bot by key or by button", async () => {
  const choices = [
    (page) => page.keyboard.press("Space"),
    (page) => page.getByRole("button", { name: "Hard" }).click(),
  ];
  for (const [index, bot] of ["Easy bot", "Hard bot"].entries()) {
    const page = await arcade.open({ game: "bomber", name: "Ann", room: bot });
    await shown(page, "Waiting for an opponent");
    await shown(page, "There is no passing.");
    await choices[index](page);
    await until(page, (bot) => probe.written().some(({ text }) => text === bot), bot);
    await stepUp(page, () => page.keyboard.press("ArrowUp"));
  }
});

test("offline there is no wait, and the rules offer a stronger bot", async () => {
  const page = await arcade.play({ game: "bomber", offline: "" }, { page: await arcade.page(PHONE) });
  assert.equal(await page.getByText("Waiting for an opponent").count(), 0);
  await tapLabel(page, "?");
  await shown(page, "There is no passing.");
  await page.getByRole("button", { name: "Fair" }).tap();
  await until(page, () => probe.written().some(({ text }) => text === "Fair bot"));
  await page.locator(".result").waitFor({ state: "hidden" });
});

test("a stranger who takes the bot's place is explained", async () => {
  const ann = await arcade.open({ game: "bomber", name: "Ann", room: "stranger" });
  await ann.getByRole("button", { name: "Easy" }).click();
  await inPlay(ann);
  await arcade.open({ game: "bomber", name: "Bob", room: "stranger" });
  await shown(ann, "Bob has taken the bot's place");
});

test("cells are at least 32 px on a phone 360 px wide", async (t) => {
  const page = await arcade.play({ game: "bomber", offline: "" }, { page: await arcade.page(PHONE) });
  for (const height of [520, 560, 640, 740]) {
    await page.setViewportSize({ width: 360, height });
    await settle(page);
    const { cell } = await page.evaluate(() => probe.board());
    t.diagnostic(`360x${height}: ${cell.toFixed(1)} px`);
    assert.ok(cell >= 32, `${cell} px at a height of ${height}`);
  }
});

test("embedded at 358 by 320, the Bomb button and the cells can be tapped", async (t) => {
  const page = await embedded(t, "margin: 16px", PHONE);
  await settle(page);
  assert.ok((await page.evaluate(() => probe.board().cell)) >= 20);
  const { tick } = await stats(page);
  await tapLabel(page, "Bomb");
  await settle(page);
  await page.touchscreen.tap(...(await cell(page, 0, 3)));
  await until(page, (goal) => probe.stats().tick === goal && probe.stats().position.y === 4, tick + 2);
});

test("a swipe that starts on the board scrolls the page, and makes no move", async (t) => {
  const page = await embedded(t, "height: 3000px", PHONE);
  await settle(page);
  const [{ tick }, [x, y]] = [await stats(page), await cell(page, 0, 5)];
  await swipe(page, ...[0, 20, 50, 90].map((up) => [x, y - up]));
  await until(page, () => scrollY > 20);
  assert.equal((await stats(page)).tick, tick);
});

test("clicks hit their cells under CSS zoom", async (t) => {
  const page = await embedded(t, "zoom: .8");
  await settle(page);
  await stepUp(page, async () => page.mouse.click(...(await cell(page, 0, 3))));
});
