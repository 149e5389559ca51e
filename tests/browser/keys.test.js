// Whose the keys are: the game's, its controls', or the host page's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, heard, inPlay, nudge, shown, until, useArcade } from "./arcade.js";
import { servePage } from "./harness.js";

const arcade = useArcade();
let rooms = 0;

/** Someone else's page, which notes every key that it hears, and whose S key goes to its search box. */
async function hostPage(t, attributes = `name="Ann"`) {
  const html = `<input id="search"><script type="module" src="${arcade.relay.url}warpback.js"></script>
    <warpback-game game="sumo" room="host${++rooms}" seats="1" ${attributes}></warpback-game><p style="height: 3000px">
    <script>
      window.keys = [];
      for (const type of ["keydown", "keypress", "keyup"]) {
        for (const capture of [true, false]) document.addEventListener(type, ({ key }) => keys.push(key), capture);
      }
      document.addEventListener("keydown", ({ key, target }) => key === "s" && target.localName !== "input" && search.focus());
    </script>`;
  const page = await arcade.open({}, { site: await servePage(t, html) });
  await heard(page, "ready");
  return page;
}
const heardByHost = (page) => page.evaluate(() => [...new Set(window.keys.splice(0))]);

test("a name, a chat line, steering and shortcuts reach no listener of the host page's, and other keys do", async (t) => {
  const page = await hostPage(t, "");
  await page.getByLabel("Your name").click();
  await page.keyboard.type("sam s");
  for (const key of ["ArrowLeft", "Home", "Enter"]) await page.keyboard.press(key);
  await inPlay(page);
  await page.keyboard.type("tnice shot\n");
  await shown(page, "sam s nice shot");
  for (const key of ["ArrowUp", "s", "Space", "m", "p", "Escape"]) await page.keyboard.press(key);
  assert.deepEqual([await heardByHost(page), await page.locator("#search").inputValue()], [[], ""]);

  for (const key of ["/", "Escape", "Control+s"]) await page.keyboard.press(key);
  assert.deepEqual(await heardByHost(page), ["/", "Escape", "Control", "s"]);
});

test("a game that is scrolled away gives the keys back", async (t) => {
  const page = await hostPage(t);
  await page.getByRole("application").click();
  await page.mouse.wheel(0, 380);
  await until(page, () => document.activeElement === document.body && scrollY >= 380);
  await page.keyboard.press("ArrowDown");
  await until(page, () => scrollY > 380);
  assert.deepEqual(await heardByHost(page), ["ArrowDown"]);
});

test("controls in a panel keep the focus and their keys, and Escape gives both back to the game", async () => {
  const page = await arcade.play();
  await page.keyboard.press("KeyN");
  const [delay, ghost] = [page.getByRole("slider", { name: "Delay" }), page.getByLabel("Relay's ghost")];
  await delay.click();
  const clicked = Number(await delay.inputValue());
  await page.keyboard.press("ArrowLeft");
  assert.equal(Number(await delay.inputValue()), clicked - 10);
  await page.keyboard.press("Home");

  await ghost.click();
  await page.keyboard.press("Space");
  assert.equal(await ghost.isChecked(), true);
  // A checkbox has no use for the arrows, so they still steer.
  await nudge(page);

  await page.getByText("Your page plays ahead").dblclick({ position: { x: 8, y: 8 } });
  assert.equal(await page.evaluate(() => `${getSelection()}`.trim()), "Your");
  await page.keyboard.press("Escape");
  await page.locator(".panel").waitFor({ state: "hidden" });
  await nudge(page);
});

test("on AZERTY, the key that is labelled M mutes, and the comma in M's place does not", async () => {
  const page = await arcade.play();
  const devtools = await page.context().newCDPSession(page);
  async function press(key, code) {
    for (const type of ["keyDown", "keyUp"])
      await devtools.send("Input.dispatchKeyEvent", { type, key, code });
    return page.getByRole("button", { name: "Mute (M)" }).getAttribute("aria-pressed");
  }
  assert.deepEqual([await press(",", "KeyM"), await press("m", "Semicolon")], ["false", "true"]);
});

test("on Dvorak, a game's lettered button answers to its label", async () => {
  const page = await arcade.play({ game: "bomber", offline: "" });
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["keyDown", "keyUp"])
    await devtools.send("Input.dispatchKeyEvent", { type, key: "h", code: "KeyJ" });
  await shown(page, "How to play");
});

/** Has the speaker say four long lines, and returns the reader's open log. */
async function openFullChat(reader, speaker) {
  await speaker.evaluate(() =>
    [1, 2, 3, 4].forEach((line) => probe.session().chat(`line ${line} ${"is long ".repeat(20)}`)),
  );
  await shown(reader, "line 4");
  await reader.keyboard.press("KeyT");
  return reader.getByRole("log");
}

/** Makes the screen smaller, and waits until the page has answered to the log's new size. */
async function shrink(page, log, viewport) {
  const { height } = await log.boundingBox();
  await page.setViewportSize(viewport);
  await eventually(async () => (await log.boundingBox()).height < height, "the log to shrink");
  await page.evaluate(() => probe.frame().then(probe.frame));
}

test("an open chat still shows its latest line when the screen shrinks", async () => {
  const page = await arcade.play({ offline: "" });
  await page.setViewportSize({ width: 390, height: 660 });
  const log = await openFullChat(page, page);
  await shrink(page, log, { width: 320, height: 260 });
  await eventually(() => log.evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight <= 1));
});

test("an open chat stays where it was scrolled to when a line comes or the screen shrinks, and a drag over a line selects it", async () => {
  const [ann, bob] = await arcade.pair();
  await ann.setViewportSize({ width: 390, height: 400 });
  const log = await openFullChat(ann, bob);
  await log.hover();
  await ann.mouse.wheel(0, -2000);
  await eventually(() => log.evaluate((log) => log.scrollTop === 0 && log.scrollHeight > log.clientHeight));
  await bob.evaluate(() => probe.session().chat("line 5"));
  await log.getByText("line 5").waitFor();
  assert.equal(await log.evaluate((log) => log.scrollTop), 0);
  await shrink(ann, log, { width: 390, height: 300 });
  assert.equal(await log.evaluate((log) => log.scrollTop), 0);

  const { x, y } = await log.locator("p", { hasText: "line 1" }).boundingBox();
  await ann.mouse.move(x + 3, y + 8);
  await ann.mouse.down();
  await ann.mouse.move(x + 200, y + 8, { steps: 4 });
  await ann.mouse.up();
  assert.match(await ann.evaluate(() => `${getSelection()}`), /line 1 is/);
  assert.ok(await ann.getByLabel("Say something").isVisible());
  await ann.keyboard.press("Escape");
  await log.waitFor({ state: "hidden" });
});
