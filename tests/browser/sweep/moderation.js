// Takes a moderator and a player through the screens of reports, bans, announcements and a world's history.

import english from "../../../www/text/en/panels.js";
import japanese from "../../../www/text/ja/panels.js";
import { TICKET_SECRET, digHole, moderatorTicket, startAdminRelay } from "../admin.js";
import { connection, seated } from "../arcade.js";
import { LINE, NAME, startInspecting } from "./states.js";

/** It takes and returns what `sweep` does, but for a game. */
export async function sweepModeration(t, arcade, { lang, ...screens }) {
  const relay = await startAdminRelay(t, "--ticket-secret", TICKET_SECRET);
  const { people, moderator, sheet, history } = { en: english, ja: japanese }[lang];
  const { page, press, useTool, inspectAll, found } = await startInspecting(arcade, {
    game: "moderation",
    lang,
    ...screens,
  });
  const panel = page.locator(".panel");

  async function choose(...names) {
    for (const name of names) await press(panel.getByRole("button", { name, exact: true }).first());
  }

  async function join(page, query, hash = "") {
    await page.goto("about:blank");
    await page.goto(`${relay.url}?${new URLSearchParams({ room: "sweep", lang, ...query })}${hash}`);
    await connection(page, "online");
    await seated(page);
    return page;
  }

  const duel = { game: "bomber", "turn-seconds": 120, name: NAME[lang] };
  const other = await join(await arcade.page(), duel);
  await join(page, { ...duel, name: "Mo" }, `#ticket=${await moderatorTicket()}`);
  await useTool("people");
  await panel.getByText(people.ownRoles.moderator).waitFor();
  await inspectAll("people");
  await choose(people.more);
  await inspectAll("more");
  await choose(moderator.ban);
  await inspectAll("ban");
  await choose(sheet.cancel, people.more, moderator.mute, moderator.mute, sheet.back, moderator.sanctions);
  await panel.getByRole("button", { name: moderator.lift }).waitFor();
  await inspectAll("sanctions");
  await choose(sheet.back, moderator.announce);
  await panel.getByRole("textbox", { name: moderator.announcement }).fill(LINE);
  await inspectAll("announce");
  await choose(moderator.announce);
  await page.locator(".announcement").waitFor();
  await inspectAll("announced");
  await press(panel.locator("header button"));
  await inspectAll("banner");

  await page.goto("about:blank");
  await page.goto(`${relay.url}?${new URLSearchParams({ ...duel, room: "sweep", lang, spectate: "" })}`);
  await connection(page, "online");
  await useTool("people");
  await choose(people.report);
  await inspectAll("report");

  await join(page, { game: "voxel", name: "Ann" });
  await digHole(relay, "sweep", await join(other, { game: "voxel", name: NAME[lang] }));
  await other.context().close();
  await useTool("world");
  await choose(history.title);
  await panel.getByText(history.idea).waitFor();
  await inspectAll("history");
  await choose(history.restore);
  await inspectAll("restore");

  const { players } = await relay.api("players?game=voxel&q=Ann");
  await relay.api("bans", { player: players[0].player, seconds: 3600 });
  await page.locator(".veil .card").waitFor();
  await inspectAll("banned");
  await page.context().close();
  return found;
}
