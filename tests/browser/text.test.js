import assert from "node:assert/strict";
import { test } from "node:test";
import { inPlay, say, shown, until, useArcade } from "./arcade.js";

const arcade = useArcade();
const JAPANESE = /[ぁ-んァ-ン一-龠]/;
const chatLines = (page) => page.locator(".log p:not(.system)").allTextContents();

test("a Japanese browser gets Japanese and loads no English, until the switch", async () => {
  const page = await arcade.page({ locale: "ja-JP" });
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  await arcade.open({ room: "どひょう", seats: 1 }, { page });
  await page.getByRole("textbox", { name: "名前" }).fill("たろう");
  await page.getByRole("button", { name: "あそぶ" }).click();
  await inPlay(page);
  await page.locator(".badge", { hasText: "オンラインどひょう" }).waitFor();
  assert.match(await page.locator(".help").innerText(), JAPANESE);
  assert.deepEqual(
    loaded.filter((url) => url.includes("/text/en/")),
    [],
  );

  await page.getByRole("button", { name: "English" }).click();
  await shown(page, "Online");
  assert.doesNotMatch(await page.locator(".help").innerText(), JAPANESE);
  await until(page, () => probe.me()?.name === "たろう");
});

test("the Enter that confirms an IME conversion sends nothing", async () => {
  const page = await arcade.play();
  await page.keyboard.press("KeyT");
  await page.keyboard.insertText("こん");
  await page.evaluate(() => {
    for (const ime of [{ isComposing: true }, { keyCode: 229 }]) {
      probe.key("keydown", { key: "Enter", code: "Enter", ...ime }, probe.find(".chat input"));
    }
  });
  await page.keyboard.insertText("にちは");
  await page.keyboard.press("Enter");
  await shown(page, "こんにちは");
  assert.deepEqual(await chatLines(page), ["Ann こんにちは"]);
});

test("markup in a name, a chat line or a room name is only text", async () => {
  const page = await arcade.play({ name: "<i>Ann</i>", room: "markup" });
  const watcher = await arcade.open({ room: "markup", spectate: "" });
  await watcher.locator(".board", { hasText: "<i>Ann</i>" }).waitFor();
  await say(page, "<img src=x> &amp;");
  await shown(watcher, "<img src=x>");
  assert.deepEqual(await chatLines(watcher), ["<i>Ann</i> <img src=x> &amp;"]);

  const prompt = await arcade.open({ room: "<i>dojo</i>" });
  await until(prompt, () => probe.heard("ready").length + probe.heard("error").length);
  for (const each of [page, watcher, prompt])
    assert.equal(await each.locator(".stage :is(i, img)").count(), 0);
});

test("names are cleaned, cut between characters, and made distinct", async () => {
  const family = "👩‍👩‍👧";
  const page = await arcade.page();
  await page.addInitScript(() => localStorage.clear());
  const nameFor = async (name) => {
    await arcade.open({ name, room: "names" }, { page });
    return (await until(page, () => probe.me())).name;
  };
  assert.equal(await nameFor("\u202eAn\u200bn"), "Ann");
  assert.match(await nameFor("Ann"), /^Ann.+/);
  assert.match(await nameFor("\u200b\u200b"), /\w/);
  assert.equal(await nameFor(`${"力".repeat(15)}${family}余り`), `${"力".repeat(15)}${family}`);
});

test("a line is sent at once, so leaving before the next frame does not lose it", async () => {
  const [ann, bob] = await arcade.pair();
  await ann.evaluate(() => {
    probe.session().chat("bye");
    probe.game().remove();
  });
  await shown(bob, "Ann bye");
});

test("a chat burst passes, a flood does not, and a rejoin does not lift the limit", async () => {
  const page = await arcade.play();
  const flood = async (word) => {
    await page.evaluate((word) => {
      for (let line = 1; line <= 8; line++) probe.session().chat(`${word} ${line}`);
    }, word);
    await shown(page, "Too fast");
    return chatLines(page);
  };
  assert.deepEqual(
    await flood("one"),
    [1, 2, 3, 4, 5].map((line) => `Ann one ${line}`),
  );
  await page.reload();
  await inPlay(page);
  assert.ok((await flood("two")).filter((line) => line.includes("two")).length < 5);
});
