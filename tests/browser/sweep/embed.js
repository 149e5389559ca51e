// Someone else's page with a game in it, for the sweep.

import { scratchFolder, serveFolder } from "../harness.js";
import { writeFileSync } from "node:fs";
import path from "node:path";

/** The game has the page's width less a margin, and the height that it gives itself, or the window's if that is less. */
const page = (
  relay,
) => `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<body style="margin: 0 16px; background: #eee"><script type="module" src="${relay}warpback.js"></script><script>
  const game = document.body.appendChild(document.createElement("warpback-game"));
  game.style.maxHeight = "100vh";
  for (const [name, value] of new URLSearchParams(location.search)) game.setAttribute(name, value);
</script>`;

/** Returns the sweep's `open` for that page, and a way to stop its server. */
export async function serveEmbed(arcade) {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, "index.html"), page(arcade.relay.url));
  const host = await serveFolder(folder);
  return { open: (page, query) => arcade.open(query, { page, site: host.url }), stop: host.stop };
}
