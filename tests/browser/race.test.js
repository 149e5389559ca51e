import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, eventually, inPlay, shown, stats, until, useArcade, useTool } from "./arcade.js";
import { drop, listed, sample, watchModules } from "./courses.js";
import { lose, settle } from "./sweep/states.js";

const arcade = useArcade();
const SMALL = { viewport: { width: 620, height: 400 } };
const play = async (query, page) =>
  arcade.play({ game: "race", seats: 2, ...query }, { page: page ?? (await arcade.page(SMALL)) });
const drivesOff = async (page, from) =>
  until(page, (from) => probe.distance(probe.stats().position, from) > 10, from);

async function courseOf(page) {
  await page.keyboard.press("KeyC");
  const chosen = await eventually(async () => (await listed(page)).find((name) => name.startsWith("*")));
  const found = [chosen.slice(1), await page.getByLabel("Reverse").isChecked()];
  await page.keyboard.press("KeyC");
  return found;
}

test("a page brings a picture to a new room, a second gets the course without the importer, and both cars start", async () => {
  const pages = [await arcade.page(SMALL), await arcade.page(SMALL)];
  const importers = pages.map(watchModules);
  const [host, guest] = pages;
  await play({ room: "" }, host);
  await host.keyboard.press("KeyC");
  await shown(host, "Draw one loop");
  assert.equal(importers[0].length, 0);
  await host.locator("input[type=file]").setInputFiles(sample("hairpins.png"));
  await shown(host, "A bot takes");
  await host.getByLabel("Reverse").check();
  await host.getByRole("button", { name: "Race in a new room" }).click();
  const room = await until(host, () => new URLSearchParams(location.search).get("room"));
  await inPlay(host);

  await play({ room, name: "Bob" }, guest);
  assert.deepEqual(await courseOf(guest), ["hairpins", true]);
  for (const page of pages) await page.getByRole("button", { name: "Ready" }).click();
  for (const page of pages) await page.getByRole("region", { name: "Lobby" }).waitFor({ state: "hidden" });
  const grid = await Promise.all(pages.map(async (page) => (await stats(page)).position));
  for (const page of pages) await page.keyboard.down("ArrowUp");
  await Promise.all(pages.map((page, index) => drivesOff(page, grid[index])));
  for (const page of pages)
    assert.deepEqual(await page.evaluate(() => [probe.stats().players, probe.stats().desyncs]), [2, 0]);
  assert.deepEqual(importers, [["import"], []]);
});

test("a dropped file that is no course is refused with its place, and a good one races offline", async () => {
  const page = await play();
  await drop(page.getByRole("application"), "eight.png");
  await shown(page, /“eight.png” cannot be raced: the road crosses or forks near x=1\d\d/);
  await page.locator("canvas.fault").waitFor();
  assert.ok(await page.getByRole("button", { name: "Race offline" }).isDisabled());
  await drop(page.getByRole("application"), "bean-sheet.csv");
  await shown(page, "A bot takes");
  await page.getByRole("button", { name: "Race offline" }).click();
  await until(page, () => probe.stats().connection === "offline" && probe.stats().position);
  assert.deepEqual(await courseOf(page), ["bean-sheet", false]);
});

test("the first player changes a named room's course for both, and the second is told that they cannot", async () => {
  const pages = [await play({ room: "club" }), await play({ room: "club", name: "Bob" })];
  for (const [page, course] of [
    [pages[1], "Long Meadow"],
    [pages[0], "Switchback"],
  ]) {
    await page.keyboard.press("KeyC");
    await shown(page, "Draw one loop");
    await page.getByRole("radio", { name: course }).check();
    await page.getByRole("button", { name: "Race in this room" }).click();
    if (page === pages[1]) await shown(page, "or else its first player");
  }
  await shown(pages[1], "has been changed to “Switchback”");
  await pages[1].keyboard.press("KeyC");
  await eventually(async () => (await listed(pages[1])).includes("*Switchback"));
  for (const page of pages) assert.equal((await stats(page)).desyncs, 0);
});

test("on a phone a course is chosen at a tap, and a refused file's reason is in sight", async () => {
  const page = await play(
    { offline: "" },
    await arcade.page({ ...PHONE, viewport: { width: 568, height: 280 } }),
  );
  await useTool(page, "Courses");
  await shown(page, "Draw one loop");
  await page.getByRole("radio", { name: "Long Meadow" }).tap();
  assert.ok((await listed(page)).includes("*Long Meadow"));

  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Bring your own" }).tap(),
  ]);
  await chooser.setFiles(sample("eight.png"));
  await page.locator("canvas.fault").waitFor();
  const [reason, box] = [
    await page.getByText("cannot be raced").boundingBox(),
    await page.locator(".panel .scroller").boundingBox(),
  ];
  assert.ok(
    reason.y >= box.y && reason.y + reason.height <= box.y + box.height,
    JSON.stringify([reason, box]),
  );
});

test("the results list every car, and a lap's time is written the same way everywhere", async () => {
  const page = await play(
    { offline: "", seats: 7 },
    await arcade.page({ ...PHONE, viewport: { width: 390, height: 664 } }),
  );
  await lose(page, "race");
  await settle(page);
  const box = await page.locator(".result .scroller").boundingBox();
  const rows = await page.locator(".result tbody tr").all();
  assert.equal(rows.length, 7);
  for (const row of rows) {
    const { y, height } = await row.boundingBox();
    assert.ok(y >= box.y && y + height <= box.y + box.height + 1);
  }
  assert.match(await rows[0].locator("td").last().innerText(), /^\d:\d\d\.\d\d$/);

  await page.route("**/api/rankings/race*", (route) =>
    route.fulfill({ json: { entries: [{ rank: 1, name: "Cy", score: 1699 / 60, tally: 3, at: 0 }] } }),
  );
  await play({}, page);
  await useTool(page, "Top 30");
  await shown(page, /^0:28\.32$/);
});

test("on a phone the gas button starts the race", async () => {
  const page = await play(
    { offline: "" },
    await arcade.page({ ...PHONE, viewport: { width: 320, height: 480 } }),
  );
  const [box, grid] = [
    await page.getByRole("button", { name: "Gas" }).boundingBox(),
    (await stats(page)).position,
  ];
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.dispatchTouchEvent", {
    type: "touchStart",
    touchPoints: [{ x: box.x + box.width / 2, y: box.y + box.height / 2 }],
  });
  await drivesOff(page, grid);
});
