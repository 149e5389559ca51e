// The whole sweep: every game, state, language and size. `npm run sweep` runs it, and CI runs a sample.
// With SCREENSHOTS=FOLDER it also saves a picture of every screen.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { GAMES, useArcade } from "../arcade.js";
import { sweepCourses } from "./courses.js";
import { serveEmbed } from "./embed.js";
import { sweepLobby } from "./lobby.js";
import { sweepModeration } from "./moderation.js";
import { sweepReplays } from "./replays.js";
import { sweep } from "./states.js";

const arcade = useArcade();
const sizes = (list) => list.split(" ").map((size) => size.split("x").map(Number));
const SCREENS = [
  {
    name: "phones and tablets",
    isTouch: true,
    sizes: sizes("320x480 360x560 390x664 568x270 640x290 844x340 700x500 768x1024"),
  },
  { name: "desktops", isTouch: false, sizes: sizes("480x600 720x450 720x500 1280x720 1920x1080") },
  // These make the game 358x320, 668x376 and 800x450.
  { name: "embeds on touch screens", isTouch: true, isEmbed: true, sizes: sizes("390x664 700x500 832x600") },
  { name: "embeds on desktops", isTouch: false, isEmbed: true, sizes: sizes("390x664 700x500 832x600") },
];

async function saveScreenshot(page, label) {
  const folder = process.env.SCREENSHOTS;
  mkdirSync(folder, { recursive: true });
  await page.evaluate(() => probe.paint());
  await page.screenshot({ path: path.join(folder, `${label.replaceAll(" ", "-")}.png`) });
}

for (const game of GAMES) {
  for (const lang of ["en", "ja"]) {
    for (const { name, isEmbed, ...screens } of SCREENS) {
      test(`${game} in ${lang} on ${name}`, async (t) => {
        const embed = isEmbed ? await serveEmbed(arcade) : undefined;
        t.after(() => embed?.stop());
        const look = (page, label) =>
          process.env.SCREENSHOTS && saveScreenshot(page, isEmbed ? `embed ${label}` : label);
        const { faults, screens: count } = await sweep(arcade, {
          game,
          lang,
          open: embed?.open,
          look,
          ...screens,
        });
        t.diagnostic(`${count} screens`);
        assert.deepEqual(faults, []);
      });
    }
  }
}

for (const lang of ["en", "ja"]) {
  for (const { name, ...screens } of SCREENS.filter(({ isEmbed }) => !isEmbed)) {
    test(`moderation in ${lang} on ${name}`, async (t) => {
      const look = process.env.SCREENSHOTS ? saveScreenshot : undefined;
      const { faults, screens: count } = await sweepModeration(t, arcade, { lang, look, ...screens });
      t.diagnostic(`${count} screens`);
      assert.deepEqual(faults, []);
    });

    test(`replays in ${lang} on ${name}`, async (t) => {
      const look = process.env.SCREENSHOTS ? saveScreenshot : undefined;
      const { faults, screens: count } = await sweepReplays(arcade, { lang, look, ...screens });
      t.diagnostic(`${count} screens`);
      assert.deepEqual(faults, []);
    });

    test(`the lobby in ${lang} on ${name}`, async (t) => {
      const look = process.env.SCREENSHOTS ? saveScreenshot : undefined;
      const { faults, screens: count } = await sweepLobby(arcade, { lang, look, ...screens });
      t.diagnostic(`${count} screens`);
      assert.deepEqual(faults, []);
    });

    test(`courses in ${lang} on ${name}`, async (t) => {
      const look = process.env.SCREENSHOTS ? saveScreenshot : undefined;
      const { faults, screens: count } = await sweepCourses(arcade, { lang, look, ...screens });
      t.diagnostic(`${count} screens`);
      assert.deepEqual(faults, []);
    });
  }
}
