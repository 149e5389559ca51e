// The screens before a match: the private-room dialog, the lobby and the options.

import { seated } from "../arcade.js";
import { NAME, startInspecting } from "./states.js";

const GUESTS = 3;

/** It takes and returns what `sweep` in `states.js` does. */
export async function sweepLobby(arcade, { lang, ...screens }) {
  const { page, press, useTool, inspectAll, found } = await startInspecting(arcade, {
    game: "lobby",
    lang,
    ...screens,
  });
  await arcade.open({ lang }, { page });
  await press(page.locator("article button").nth(2));
  await page.locator("dialog[open] .room-option").first().waitFor();
  await inspectAll("dialog");
  await press(page.locator("dialog[open] .main"));
  await page.locator(".join input").fill(NAME[lang]);
  await press(page.locator(".join button"));
  await page.locator(".match-lobby").waitFor();
  await inspectAll("alone");

  const room = new URL(page.url()).searchParams.get("room");
  const guests = [];
  while (guests.length < GUESTS) {
    const guest = await arcade.page({ viewport: { width: 240, height: 240 } });
    guests.push(await arcade.open({ game: "race", room, name: NAME[lang] }, { page: guest }));
    await seated(guest);
  }
  await press(page.locator(".match-lobby .button.ready"));
  await page.locator(".match-lobby li.ready").waitFor();
  await inspectAll("ready");
  await useTool("options");
  await page.locator(".panel.options").waitFor();
  await inspectAll("options");
  for (const each of [page, ...guests]) await each.context().close();
  return found;
}
