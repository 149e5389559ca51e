// The screens of race's list of courses and of its drawing pad.

import { inPlay } from "../arcade.js";
import { bean, bring, draw, eight } from "../courses.js";
import { NAME, startInspecting } from "./states.js";

/** It takes and returns what `sweep` in `states.js` does. */
export async function sweepCourses(arcade, { lang, ...screens }) {
  const { page, press, useTool, inspectAll, found } = await startInspecting(arcade, {
    game: "race",
    lang,
    ...screens,
  });
  await arcade.open({ game: "race", lang, name: NAME[lang], seats: 1 }, { page });
  await inPlay(page);

  await useTool("levels");
  await press(page.locator(".levels .switches button").first());
  await draw(page, eight, screens);
  await page.locator(".draw .refused").waitFor();
  await inspectAll("pad-crossed");
  await draw(page, bean, screens);
  const keep = page.locator(".draw .controls button").nth(1);
  await keep.and(page.locator(":enabled")).waitFor();
  await inspectAll("pad-drawn");
  await press(keep);

  await page.locator(".levels").waitFor();
  await bring(page, "hairpins.png", `${NAME[lang].repeat(2)}.png`);
  await page.locator(".tile").nth(4).waitFor();
  await inspectAll("own-courses");
  await press(page.locator(".levels .tool-row button").last());
  await inspectAll("delete-course");
  await bring(page, "found/edge-lines-eight.png");
  await page.locator(".fault").waitFor();
  await inspectAll("course-refused");
  await bring(page, "two-loops.svg");
  await page.locator(".tappable").waitFor();
  await inspectAll("which-road");
  await page.context().close();
  return found;
}
