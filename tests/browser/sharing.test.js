// Invite links, their QR codes, and the lines that embed a game, on the hosts that people really have.

import assert from "node:assert/strict";
import { test } from "node:test";
import jsQR from "jsqr";
import { PHONE, connection, heard, shown, useArcade, useTool } from "./arcade.js";
import { exportSite, serveFolder, servePage } from "./harness.js";

const arcade = useArcade();

/** Reads the code from a screenshot, as a camera would. */
async function scan(page) {
  const png = [...(await page.getByRole("img", { name: "QR code" }).screenshot())];
  const { data, width, height } = await page.evaluate(async (png) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    return {
      width: image.width,
      height: image.height,
      data: [...pen.getImageData(0, 0, image.width, image.height).data],
    };
  }, png);
  return jsQR(new Uint8ClampedArray(data), width, height)?.data;
}

async function embedLines(page) {
  await page.getByRole("button", { name: "Embed this game" }).click();
  await shown(page, "Paste th");
  return page.locator("textarea").evaluateAll((fields) => fields.map((field) => field.value));
}

test("the invite's QR code is its link, on a phone either way up", async () => {
  const page = await arcade.play(
    { room: "どひょう" },
    { page: await arcade.page({ ...PHONE, deviceScaleFactor: 2 }) },
  );
  await useTool(page, "Copy invite link");
  for (const viewport of [
    { width: 390, height: 664 },
    { width: 568, height: 270 },
  ]) {
    await page.setViewportSize(viewport);
    assert.equal(await scan(page), `${arcade.relay.url}?game=sumo&room=${encodeURIComponent("どひょう")}`);
  }
  await shown(page, "This link works only on this computer.");
});

test("on a host with no folder index, invite links and the frame use the page's own path", async (t) => {
  const headers = { "access-control-allow-origin": "*" };
  const host = await serveFolder(exportSite("--relay", arcade.relay.url), {
    prefix: "html/1/",
    hasIndex: false,
    headers,
  });
  t.after(host.stop);
  const page = await arcade.play({ room: "itch" }, { site: `${host.url}index.html` });
  const [lines, frame] = await embedLines(page);
  assert.ok(frame.includes(`src="${host.url}index.html?`));

  const embed = await arcade.open(
    {},
    { site: await servePage(t, lines.replace("<warpback-game", `$& spectate`)) },
  );
  await connection(embed, "online");
  await page.keyboard.press("Escape");
  for (const each of [page, embed]) {
    await useTool(each, "Copy invite link");
    const link = await each.getByLabel("Copy this link").inputValue();
    assert.deepEqual([link, (await fetch(link)).status], [`${host.url}index.html?game=sumo&room=itch`, 200]);
  }
});

test("a host that shares no scripts offers only the frame, which plays and fits a phone", async (t) => {
  const host = await serveFolder(exportSite());
  t.after(host.stop);
  const source = await arcade.open({ game: "sumo" }, { site: host.url });
  const [frame, ...others] = await embedLines(source);
  assert.deepEqual([frame.startsWith("<iframe"), others], [true, []]);
  await shown(source, "Access-Control-Allow-Origin");

  const site = await servePage(t, `<meta name="viewport" content="width=device-width">${frame}`);
  const page = await arcade.open({}, { page: await arcade.page(PHONE), site });
  await heard(page.frames()[1], "ready");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("a policy that bars WebAssembly gets a sentence that names the fix", async (t) => {
  const html = `<script type="module" src="${arcade.relay.url}warpback.js"></script><warpback-game></warpback-game>`;
  const headers = { "content-security-policy": `script-src ${arcade.relay.url}` };
  const page = await arcade.open({}, { site: await servePage(t, html, { headers }) });
  await shown(page, "Its owner can add 'wasm-unsafe-eval' to script-src");
  assert.equal((await heard(page, "error")).reason, "load");
});

test("a browser that is too old gets a plain sentence", async () => {
  for (const age of [
    () => delete window.WebAssembly,
    () => delete Intl.Segmenter,
    () => (WebAssembly.validate = () => false),
  ]) {
    const page = await arcade.page();
    await page.addInitScript(age);
    await arcade.open({ game: "sumo" }, { page });
    await shown(page, "This browser is too old for this game.");
  }

  // One that is older still runs none of the script, and skips the style that hides the page's own sentence.
  const page = await arcade.page({ javaScriptEnabled: false });
  await page.route("**/arcade.css", async (route) => {
    const css = await (await route.fetch()).text();
    await route.fulfill({ contentType: "text/css", body: css.replace(":has(*)", ":unheard-of(*)") });
  });
  await arcade.open({}, { page });
  await page.getByText("This browser is too old for these games.").waitFor();
});
