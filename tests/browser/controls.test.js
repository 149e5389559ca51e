import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  heard,
  inPlay,
  inward,
  nudge,
  rest,
  runFrames,
  say,
  seated,
  stats,
  stepUntil,
  ticks,
  until,
  useArcade,
  whileRolling,
} from "./arcade.js";

const arcade = useArcade();
const MOST_PIXELS = 4_300_000;

const interruptions = {
  "focus is lost": () => document.querySelector("#room").focus(),
  "the browser's own menu opens": () =>
    probe
      .find("canvas")
      .dispatchEvent(new MouseEvent("contextmenu", { bubbles: true, cancelable: true, composed: true })),
  "the chat opens": () => probe.key("keydown", { code: "KeyT" }),
};
for (const [name, interrupt] of Object.entries(interruptions)) {
  test(`a held key is released when ${name}`, async () => {
    const page = await arcade.play();
    const { from, sign } = await whileRolling(page, interrupt);
    assert.equal(Math.sign((await rest(page)).x - from.x), sign);
  });
}

test("keys go by position under AZERTY, Caps Lock and an IME", async () => {
  const page = await arcade.play();
  for (const layout of [
    { key: "q" },
    { key: "D", modifierCapsLock: true },
    { key: "Process", keyCode: 229 },
  ]) {
    const { from, sign, letter } = await inward(page);
    await page.evaluate(
      async (init) => {
        probe.key("keydown", init);
        await probe.moved();
        probe.key("keyup", init);
      },
      { ...layout, code: letter },
    );
    assert.equal(Math.sign((await rest(page)).x - from.x), sign, layout.key);
  }
});

test("the game takes only its own keys", async () => {
  const page = await arcade.play();
  const keys = [
    { code: "Space" },
    { code: "Tab" },
    { code: "F5" },
    { code: "KeyD", ctrlKey: true },
    { code: "KeyT", metaKey: true },
  ];
  const taken = await page.evaluate((keys) => keys.map((init) => probe.key("keydown", init)), keys);
  assert.deepEqual(taken, [true, false, false, false, false]);
});

test("one finger steers while another dashes, and the page neither scrolls nor zooms", async () => {
  const page = await arcade.play({}, { page: await arcade.page(PHONE) });
  const { sign } = await inward(page);
  const pad = await page.locator(".pad").boundingBox();
  const thumb = { id: 1, x: 100, y: 600 };
  const pushed = { ...thumb, x: thumb.x + sign * 70 };
  const other = { id: 2, x: pad.x + pad.width / 2, y: pad.y + pad.height / 2 };
  // Only turbo takes a ball past 10 units a tick.
  await page.evaluate(async () => {
    const watch = async () => {
      for (let last = probe.stats(); last.position;) {
        await probe.frame();
        const now = probe.stats();
        const speed = now.position && (now.position.x - last.position.x) / (now.tick - last.tick);
        if (Math.abs(speed) > 11) return (window.dash = speed);
        last = now;
      }
    };
    watch();
  });

  const devtools = await page.context().newCDPSession(page);
  for (const [type, ...touchPoints] of [
    ["touchStart", thumb],
    ["touchStart", thumb, other],
    ["touchMove", pushed, other],
  ]) {
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  assert.equal(Math.sign(await until(page, () => window.dash)), sign);
  assert.deepEqual(await page.evaluate(() => [scrollX, scrollY, visualViewport.scale]), [0, 0, 1]);
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.locator(".pad:not(.down)").waitFor();
});

/** A page with a gamepad, whose `window.pad` says what it reports. `x` is its first axis. */
async function pageWithGamepad(mapping, rest) {
  const page = await arcade.page();
  await page.addInitScript(
    ([mapping, rest]) => {
      const state = (window.pad = { x: rest, held: null });
      const define = (object, fields) =>
        Object.defineProperties(object, Object.getOwnPropertyDescriptors(fields));
      const button = (pressed) =>
        define(Object.create(GamepadButton.prototype), { pressed, value: +pressed });
      navigator.getGamepads = () => {
        const buttons = Array.from({ length: 17 }, (_, index) => button(index === state.held));
        return [
          null,
          define(Object.create(Gamepad.prototype), {
            connected: true,
            mapping,
            axes: [state.x, rest, rest, rest],
            buttons,
          }),
        ];
      };
    },
    [mapping, rest],
  );
  return page;
}

test("an unmapped gamepad whose axes rest at one end gives no input until one moves", async () => {
  const page = await arcade.play({}, { page: await pageWithGamepad("", -1) });
  const { position } = await stats(page);
  await ticks(page, 60);
  assert.deepEqual((await stats(page)).position, position);
  await page.evaluate(async () => {
    window.pad.x = 1;
    await probe.moved();
    window.pad.x = -1;
  });
  const moved = await rest(page);
  assert.ok(moved.x > position.x && moved.y === position.y);
});

test("a gamepad steers, and plays again", async () => {
  const page = await pageWithGamepad("standard", 0);
  await arcade.play({}, { page });
  const { from, sign } = await inward(page);
  await page.evaluate(async (x) => {
    window.pad.x = x;
    await probe.moved();
    window.pad.x = 0;
  }, sign);
  assert.equal(Math.sign((await rest(page)).x - from.x), sign);

  const [UP, START] = [12, 9];
  await page.evaluate((held) => (window.pad.held = held), UP);
  await heard(page, "gameover");
  await page.evaluate((held) => (window.pad.held = held), START);
  await inPlay(page);
});

test("a gamepad wakes a picture that has gone still", async () => {
  const page = await pageWithGamepad("standard", 0);
  await arcade.open({ game: "bomber", name: "Ann", room: "still-pad" }, { page });
  await seated(page);
  await page.getByRole("application").focus();
  assert.ok((await runFrames(page, 12.5, 0.5, { afterSeconds: 2 })).drawn <= 5);
  await page.evaluate(() => (window.pad.x = 1));
  assert.equal((await runFrames(page, 12.5, 0.5)).drawn, 40);
});

test("the game runs at one speed on 30, 60 and 144 Hz screens", async () => {
  const page = await arcade.play(
    { offline: "" },
    { page: await arcade.page({ viewport: { width: 320, height: 240 } }) },
  );
  for (const hertz of [30, 60, 144]) {
    const ticks = await page.evaluate((hertz) => {
      const run = (seconds) => {
        for (let frame = 0; frame < seconds * hertz; frame++) probe.step(1000 / hertz);
        return probe.stats().tick;
      };
      const start = run(2);
      return run(3) - start;
    }, hertz);
    assert.ok(Math.abs(ticks - 180) <= 3, `${ticks} ticks in 3 s at ${hertz} Hz`);
  }
});

for (const ratio of [1.25, 3]) {
  test(`at pixel ratio ${ratio} the canvas stays sharp and capped, and the pointer aligned, through resizes`, async () => {
    // On a busy machine the page would lower its resolution, so the test steps its clock.
    const page = await arcade.openStepped(
      { game: "sumo", name: "Ann", offline: "", seats: 1 },
      { page: await arcade.page({ deviceScaleFactor: ratio }) },
    );
    await page.evaluate(() => (probe.session().pointer = (...where) => (window.pointed = where)));
    for (const [width, height] of [
      [400, 800],
      [800, 400],
      [2400, 1400],
    ]) {
      await page.setViewportSize({ width, height });
      await page.evaluate(() => probe.frame().then(probe.frame));
      const box = await page.getByRole("application").boundingBox();
      assert.deepEqual([box.width, Math.round(box.y + box.height)], [width, height]);
      const canvas = await stepUntil(
        page,
        (shape) => {
          const { width, height } = probe.find("canvas");
          return Math.abs(width / height - shape) < 0.01 && { width, height };
        },
        box.width / box.height,
      );
      if (width > 2000) assert.ok(canvas.width * canvas.height <= MOST_PIXELS);
      else assert.equal(canvas.width, width * Math.min(ratio, 2));

      await page.mouse.move(width / 2 + 30, box.y + box.height / 2 - 20);
      const [x, y] = await page.evaluate(() => window.pointed);
      assert.ok(Math.hypot(x - 30, y + 20) < 1.5, `the pointer is at ${x}, ${y}`);
    }
  });
}

test("sound starts after a gesture, and mutes for good", async () => {
  const page = await arcade.page();
  await page.addInitScript(() => {
    window.sounds = 0;
    for (const { prototype } of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
      const { start } = prototype;
      prototype.start = function (...args) {
        window.sounds++;
        start.apply(this, args);
      };
    }
  });
  const sounds = () => page.evaluate(() => window.sounds);
  const fall = async () => {
    await page.keyboard.down("ArrowUp");
    await page.locator(".over").waitFor();
    await page.keyboard.up("ArrowUp");
  };
  await arcade.play({}, { page });
  assert.equal(await sounds(), 0);
  await fall();
  assert.ok((await sounds()) > 0);

  await page.keyboard.press("KeyM");
  const before = await sounds();
  await page.keyboard.press("Enter");
  await inPlay(page);
  await page.locator(".over").waitFor({ state: "detached" });
  await fall();
  assert.equal(await sounds(), before);

  await page.reload();
  await page.getByRole("button", { name: "Mute", pressed: true }).waitFor();
});

test("a click on the empty header leaves the keys with the game; without them it says so", async () => {
  const page = await arcade.play({}, { page: await arcade.page({ viewport: { width: 1000, height: 500 } }) });
  const hint = page.getByText("Click to play");
  await hint.waitFor({ state: "hidden" });
  await page.getByLabel("Room name").click();
  await hint.waitFor();
  const nav = await page.locator("nav").boundingBox();
  await page.mouse.click(nav.x + nav.width - 4, nav.y + 4);
  await hint.waitFor({ state: "hidden" });
  await nudge(page);
});

test("the mouse steers through the HUD, and a button let go outside the canvas is released", async () => {
  const page = await arcade.play();
  await say(page, "hello");
  await page.evaluate(() => (probe.session().pointer = (...where) => (window.pointed = where)));
  const canvas = await page.getByRole("application").boundingBox();
  for (const part of [".board", ".help", ".log p", ".badge"]) {
    await page.locator(part).waitFor();
    const { x, y } = await page.locator(part).boundingBox();
    await page.mouse.move(x + 12, y + 12);
    const pointed = await page.evaluate(() => window.pointed);
    assert.ok(
      Math.hypot(pointed[0] + canvas.width / 2 - x - 12, pointed[1] + canvas.y + canvas.height / 2 - y - 12) <
        1.5,
      part,
    );
  }
  const pressed = () => page.evaluate(() => window.pointed[2]);
  await page.mouse.down();
  await page.mouse.move(300, 10);
  assert.equal(await pressed(), true);
  await page.mouse.up();
  assert.equal(await pressed(), false);
});
