import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, heard, inPlay, shown, useArcade, useTool } from "./arcade.js";

const arcade = useArcade();
const panel = (page) => page.getByRole("region", { name: "Top 30" });

async function fall(page) {
  await page.keyboard.down("ArrowUp");
  const result = await heard(page, "gameover");
  await page.keyboard.up("ArrowUp");
  return result;
}

test("a run shows in the open panel with its card's score, and with markup in the name as text", async () => {
  const page = await arcade.open({ name: "<i>Ann</i>" });
  await inPlay(page);
  await page.keyboard.press("KeyR");
  await panel(page).waitFor();
  const [onTheCard] = (await fall(page)).summary.match(/[\d.]+/);
  await panel(page)
    .locator("tr.you", { hasText: "<i>Ann</i>" })
    .getByText(onTheCard, { exact: true })
    .waitFor();
  assert.deepEqual(await panel(page).locator("th").allTextContents(), [
    ...(await page.locator(".board th").allTextContents()),
    "Replay",
  ]);
  assert.equal(await page.locator(".stage i").count(), 0);

  await page.keyboard.press("KeyR");
  await panel(page).waitFor({ state: "hidden" });
  await page.locator(".result").getByRole("button", { name: "Top 30" }).click();
  await panel(page).waitFor();
});

test("offline, the panel shows the personal best and nothing is sent", async () => {
  const page = await arcade.page();
  const sent = [];
  page.on(
    "request",
    (request) =>
      (!["GET", "HEAD"].includes(request.method()) || /api\/|\?(?!name)/.test(request.url())) &&
      sent.push(request.url()),
  );
  page.on("websocket", (socket) => sent.push(socket.url()));
  await arcade.play({ offline: "" }, { page });
  await page.keyboard.press("KeyR");
  await shown(page, "You have no best yet.");
  await shown(page, "Your best stays in this browser.");
  const { summary } = await fall(page);
  await panel(page)
    .getByText(`Your best · Score ${summary.match(/[\d.]+/)[0]}`)
    .waitFor();
  assert.deepEqual(sent, []);
});

test("the panel is loaded on demand, tells a fault from an empty list, and scrolls on a phone", async () => {
  const page = await arcade.page({ ...PHONE, viewport: { width: 390, height: 664 } });
  const loaded = [];
  page.on("request", (request) => /panel/.test(request.url()) && loaded.push(request.url()));
  let answer;
  await page.route("**/api/rankings/sumo?*", (route) => route.fulfill(answer));
  await arcade.play({}, { page });
  assert.deepEqual(loaded, []);

  const entries = Array.from({ length: 30 }, (_, at) => ({
    rank: at + 1,
    name: `Player ${at + 1}`,
    score: 99 - at,
    tally: 0,
    at: 0,
  }));
  const cases = [
    [{ status: 500 }, "could not be loaded"],
    [{ json: { entries: [] } }, "Nobody is ranked yet"],
    [{ json: { entries } }, "Player 30"],
  ];
  for (const [next, expected] of cases) {
    answer = next;
    if (await panel(page).isVisible()) await page.getByRole("button", { name: "Close" }).tap();
    await useTool(page, "Top 30");
    await shown(page, expected);
  }
  const last = page.getByText("Player 30");
  await last.scrollIntoViewIfNeeded();
  const [row, box] = [await last.boundingBox(), await panel(page).boundingBox()];
  assert.ok(row.y + row.height <= box.y + box.height && box.y + box.height < 664);
  assert.ok(await page.evaluate(() => probe.find(".panel .scroller").scrollTop));
});
