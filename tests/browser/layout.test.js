// A sample of the sweep, which `npm run sweep` runs whole, and the rest of what the layout promises.

import assert from "node:assert/strict";
import { test } from "node:test";
import { releasedSite } from "../released/frozen.js";
import { GAMES, PHONE, connection, inPlay, shown, ticks, until, useArcade, useTool } from "./arcade.js";
import { serveFolder, startProxy } from "./harness.js";
import { serveEmbed } from "./sweep/embed.js";
import { inspect } from "./sweep/inspect.js";
import { settle, sweep } from "./sweep/states.js";

const arcade = useArcade();

for (const sample of [
  {
    game: "sumo",
    lang: "en",
    isTouch: true,
    sizes: [
      [320, 480],
      [568, 270],
      [768, 1024],
    ],
  },
  {
    game: "snake",
    lang: "ja",
    isTouch: false,
    sizes: [
      [720, 500],
      [480, 600],
    ],
  },
  {
    game: "race",
    lang: "ja",
    isTouch: true,
    sizes: [
      [390, 664],
      [568, 270],
    ],
  },
  {
    game: "voxel",
    lang: "en",
    isTouch: true,
    sizes: [
      [320, 480],
      [640, 290],
    ],
  },
  {
    game: "bomber",
    lang: "en",
    isTouch: true,
    isEmbed: true,
    sizes: [
      [390, 664],
      [700, 500],
      [832, 600],
    ],
  },
]) {
  test(`every state of ${sample.game} can be seen and pressed at ${sample.sizes.map((size) => size.join("x")).join(", ")}`, async (t) => {
    const embed = sample.isEmbed ? await serveEmbed(arcade) : undefined;
    t.after(() => embed?.stop());
    const { faults, screens } = await sweep(arcade, { ...sample, open: embed?.open });
    assert.deepEqual(faults, []);
    assert.ok(screens >= 8 * sample.sizes.length, `${screens} screens`);
  });
}

for (const lang of ["en", "ja"]) {
  test(`the front page, its dialogs, a refusal and a lost link can be seen and pressed on a phone, in ${lang}`, async (t) => {
    const room = `a room with the longest name, ${lang}`;
    await arcade.play({ room, seats: 2 });
    const proxy = await startProxy(arcade.relay.port);
    t.after(proxy.stop);
    const page = await arcade.page(PHONE);
    const faults = [];

    async function inspectOnceShown(selector) {
      await page.locator(selector).first().waitFor();
      for (const [width, height] of [
        [320, 480],
        [568, 270],
      ]) {
        await page.setViewportSize({ width, height });
        await settle(page);
        const found = await page.evaluate(inspect, { isTouch: true });
        faults.push(...found.faults.map((fault) => `${selector} at ${width}x${height}: ${fault}`));
      }
    }

    await arcade.open({ lang }, { page });
    await inspectOnceShown(".rooms li");
    await page.locator("article button").first().tap();
    await inspectOnceShown("dialog[open]");

    await arcade.open({ lang, room: "mtg 234", name: "Bob" }, { page });
    await inspectOnceShown(".veil .choices button");
    await page.locator(".tool-menu").tap();
    await page.locator("#embed").tap();
    await inspectOnceShown("dialog.embed[open]");

    await arcade.open({ lang, room, spectate: "" }, { page, site: proxy.url });
    await connection(page, "online");
    await inspectOnceShown(".offers button");

    // A new world has the longest notice, and voxel the most buttons under it.
    await arcade.play({ game: "voxel", lang }, { page, site: proxy.url });
    proxy.drop();
    await inspectOnceShown("[data-state=reconnecting] .offers button");
    assert.deepEqual(faults, []);
  });
}

test("the same inspection fails the released page", async (t) => {
  const host = await serveFolder(releasedSite(arcade.relay.url));
  t.after(host.stop);
  const page = await arcade.page({ ...PHONE, viewport: { width: 568, height: 270 } });
  await arcade.play({ offline: "", seats: 8 }, { page, site: host.url });
  await page.keyboard.press("KeyN");
  await shown(page, "Round trip");
  await settle(page);
  const { faults } = await page.evaluate(inspect, { isTouch: true });
  for (const kind of [
    /is \d+ by \d+ px/,
    /is over the play area/,
    / overlaps /,
    /is under /,
    /nothing shows that .+ scrolls/,
  ]) {
    assert.ok(
      faults.some((fault) => kind.test(fault)),
      `${kind} is not in ${faults.join("\n")}`,
    );
  }
});

test("on a phone, the HUD and the header take at most a quarter of the screen", async (t) => {
  const page = await arcade.page(PHONE);
  for (const [game, lang] of GAMES.flatMap((game) => [
    [game, "en"],
    [game, "ja"],
  ])) {
    await page.setViewportSize({ width: 390, height: 664 });
    await arcade.play({ game, lang, offline: "" }, { page });
    for (const [width, height] of [
      [390, 664],
      [844, 340],
    ]) {
      await page.setViewportSize({ width, height });
      await settle(page);
      const { hudShare } = await page.evaluate(inspect, { isTouch: true });
      t.diagnostic(`${game} ${lang} ${width}x${height}: ${(100 * hudShare).toFixed(1)}%`);
      assert.ok(hudShare <= 0.25);
    }
  }
});

test("on a phone the arcade's header is in the menu, and works there", async () => {
  const page = await arcade.play({}, { page: await arcade.page(PHONE) });
  const openMenu = () => page.getByRole("button", { name: "Menu" }).tap();
  await openMenu();
  await page.getByLabel("Room name").tap();
  await page.keyboard.type("wasd town");
  await page.keyboard.press("Enter");
  await page.locator(".badge", { hasText: "wasd town" }).waitFor();
  await openMenu();
  await page.getByRole("button", { name: "Snake" }).tap();
  await until(page, () => probe.heard("ready").at(-1).game === "snake");
  await openMenu();
  await page.getByRole("link", { name: "Warpback" }).tap();
  await shown(page, "Pick a game.");
});

test("the hud attribute picks the parts that show, gives their room to the game, and restarts nothing", async () => {
  const page = await arcade.play({ hud: "none" });
  const [area, canvas] = [page.locator(".play"), page.getByRole("application")];
  assert.deepEqual(await area.boundingBox(), await canvas.boundingBox());
  for (const key of ["KeyN", "KeyT"]) await page.keyboard.press(key);
  await ticks(page, 30);
  assert.equal(await page.locator(".stage :is(button, input, p, table, .badge):visible").count(), 0);

  await page.evaluate(() => probe.game().setAttribute("hud", "Scores, status"));
  await page.locator(".board").getByText("Ann").waitFor();
  await page.locator(".badge").waitFor();
  assert.equal(await page.locator(".stage :is(button, .help):visible").count(), 0);
  assert.ok((await area.boundingBox()).width < (await canvas.boundingBox()).width);

  await page.evaluate(() => probe.game().setAttribute("hud", "none"));
  await page.keyboard.down("ArrowUp");
  await page.getByRole("button", { name: "Again" }).waitFor();
  await page.keyboard.up("ArrowUp");
  await page.getByRole("button", { name: "Again" }).click();
  await inPlay(page);
  assert.equal(await page.evaluate(() => probe.heard("ready").length), 1);
});

test("the QR code is whole while a result is up", async () => {
  const page = await arcade.play();
  await page.keyboard.down("ArrowUp");
  await page.getByRole("button", { name: "Again" }).waitFor();
  await page.keyboard.up("ArrowUp");
  await useTool(page, "Copy invite link");
  await page.locator(".qr").waitFor();
  await settle(page);
  assert.deepEqual((await page.evaluate(inspect, { isTouch: false })).faults, []);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Again" }).click();
  await inPlay(page);
});
