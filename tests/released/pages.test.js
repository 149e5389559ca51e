// The released sumo site, as it is checked in, on today's relay.

import { test } from "node:test";
import { useArcade } from "../browser/arcade.js";
import { serveFolder } from "../browser/harness.js";
import { releasedSite } from "./frozen.js";
import { assertPlays, visitor } from "./playing.js";
import { startStandIn } from "./stand-in.js";
import { testUpgrades } from "./upgrade.js";

const arcade = useArcade();

test("a site that the release exported plays online on today's relay", async (t) => {
  const host = await serveFolder(releasedSite(arcade.relay.url));
  t.after(host.stop);
  const who = visitor("sumo", "exported");
  await assertPlays(await arcade.open(who, { site: host.url }), arcade.relay, who);
});

testUpgrades(arcade, "sumo", { startRelay: startStandIn, exportSite: releasedSite });
