// The screens of the replay viewer, and those that lead to it.

import { inPlay } from "../arcade.js";
import { dropBytes, record } from "../replays.js";
import { NAME, startInspecting } from "./states.js";

/** It takes and returns what `sweep` in `states.js` does. */
export async function sweepReplays(arcade, { lang, ...screens }) {
  const { page, press, useTool, inspectAll, found } = await startInspecting(arcade, {
    game: "replay",
    lang,
    ...screens,
  });
  const entry = (rank) => ({
    rank,
    player: "g-0",
    name: NAME[lang],
    score: 30 + rank,
    tally: 3,
    at: 0,
    replay: rank % 3 ? "0".repeat(32) : null,
  });
  await page.route("**/api/rankings/race*", (route) =>
    route.fulfill({ json: { entries: [1, 2, 3, 4, 5].map(entry) } }),
  );
  const lap = record("race", "--seconds", 40).file;
  await page.route("**/api/replays/*", (route) => route.fulfill({ path: lap }));
  await arcade.open({ game: "race", lang, name: NAME[lang], seats: 1 }, { page });
  await inPlay(page);

  await useTool("trial");
  await page.locator(".trial small:not(:empty)").first().waitFor();
  await inspectAll("time-trial");
  await useTool("rankings");
  await page.locator(".leads button").first().waitFor();
  await inspectAll("top-30");
  await press(page.locator(".leads button").first());
  await press(page.locator(".play-pause"));
  await inspectAll("race");
  await press(page.locator(".heading"));
  await inspectAll("details");

  for (const game of ["sumo", "bomber"]) {
    await dropBytes(page.locator("body"), record(game, "--seconds", 40).bytes);
    await page.locator(".heading .more").waitFor();
    await press(page.locator(".play-pause"));
    await press(page.locator(".buttons-row .tool").nth(2));
    await inspectAll(game);
    await dropBytes(page.locator("body"), "WARPPLAY\x01\x04judo\x00 and so on");
    await page.locator(".refusal").waitFor();
  }
  await inspectAll("refused");
  await page.context().close();
  return found;
}
