import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { PHONE, eventually, heard, inPlay, shown, stats, until, useArcade, useTool } from "./arcade.js";
import { bean, bring, draw, drop, eight, listed, sample, table, watchModules } from "./courses.js";
import { binary } from "./harness.js";
import { sweepCourses } from "./sweep/courses.js";

const arcade = useArcade();
const SMALL = { viewport: { width: 620, height: 400 } };
const BUILT_IN = ["On this site", "Blossom Ring", "Switchback", "Long Meadow"];
const play = async (query, page) =>
  arcade.play({ game: "race", seats: 2, ...query }, { page: page ?? (await arcade.page(SMALL)) });
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const idOf = (file) => JSON.parse(execFileSync(binary(), ["course", "--json", file])).id;

async function openList(page) {
  await page.keyboard.press("KeyC");
  await page.getByRole("radio", { name: "Switchback" }).waitFor();
}

const expectList = (page, names) =>
  eventually(async () => `${await listed(page)}` === `${names}`).catch(async () =>
    assert.deepEqual(await listed(page), names),
  );

/** The ids of the courses that the browser has stored, by name. */
async function storedIds(page) {
  const records = await page.evaluate(async () => {
    const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await answer(indexedDB.open("warpback-levels"));
    const all = await answer(database.transaction("levels").objectStore("levels").getAll());
    database.close();
    return all.map(({ name, source }) => [name, [...source]]);
  });
  const id = (source) =>
    createHash("sha256")
      .update(Buffer.from([...source, 0]))
      .digest("hex")
      .slice(0, 32);
  return Object.fromEntries(records.map(([name, source]) => [name, id(source)]));
}

test("each sample is read in the page as the command reads it, and only an SVG fetches the renderer", async () => {
  const page = await play({ offline: "" });
  const modules = watchModules(page);
  await openList(page);
  const says = page.locator(".levels [role=status]");
  const found = table("found/expected.tsv").map(([name, lap]) => [`found/${name}`, lap]);
  // Colour JPEGs and curves are where vector instructions or a maths library could make the two differ.
  for (const [file, lap] of [["released/texture.jpg"], ["released/verges.jpg"], ...found, ["curves.svg"]]) {
    if (file === "found/stroke.svg") assert.deepEqual(modules, ["import"]);
    // On a busy machine, the last file's message might otherwise be taken for this one's.
    await says.evaluate((line) => line.replaceChildren());
    await bring(page, file, `${file}.file`.slice(-32));
    const message = await eventually(
      async () => /raced|bot takes/.test(await says.innerText()) && says.innerText(),
    );
    if (lap === "refused") {
      assert.match(message, file.endsWith(".pdf") ? /PDF files are not read/ : /crosses or forks/);
      continue;
    }
    const length = Number(message.match(/\((\d+) in the file's units\)/)[1]);
    if (lap) assert.ok(Math.abs(length / lap - 1) <= 0.05, `${file}: ${message}`);
    const name = (await listed(page)).find((name) => name.startsWith("*")).slice(1);
    assert.equal((await storedIds(page))[name], idOf(sample(file)), file);
  }
  assert.deepEqual(modules, ["import", "svg"]);
});

test("on a phone, five taps and one stroke lead from the front page to racing a loop, with no decoder", async () => {
  const page = await arcade.page({ ...PHONE, viewport: { width: 360, height: 640 } });
  const modules = watchModules(page);
  await arcade.open({}, { page });
  await page.locator("a.main[href*=race]").tap();
  await page.getByRole("button", { name: "Play", exact: true }).tap();
  await inPlay(page);
  await page.getByRole("button", { name: "Menu" }).tap();
  await page.getByRole("button", { name: "Draw a course" }).tap();
  await draw(page, bean, { isTouch: true });
  await page.getByRole("button", { name: "Race in a new room" }).tap();

  const room = await until(page, () => new URLSearchParams(location.search).get("room"));
  await until(page, () => probe.stats().connection === "online" && probe.stats().position);
  const friend = await arcade.page(SMALL);
  const friendsModules = watchModules(friend);
  await play({ room, name: "Bob" }, friend);
  await openList(friend);
  await expectList(friend, ["In this room", "*My course", ...BUILT_IN]);
  await press(friend, "Keep");
  await expectList(friend, ["Yours", "*My course", ...BUILT_IN]);
  assert.deepEqual(await storedIds(friend), await storedIds(page));
  assert.deepEqual([modules, friendsModules], [["pad"], []]);
});

test("the pad says what is wrong, goes on with an unfinished loop, and undoes", async () => {
  const page = await play({ offline: "" });
  await useTool(page, "Draw a course");
  const race = page.getByRole("button", { name: "Race offline" });
  await draw(page, eight);
  await shown(page, "crosses itself");
  assert.ok(await race.isDisabled());
  await draw(page, bean, { to: 0.6 });
  await shown(page, "not closed");
  await draw(page, bean, { from: 0.6, to: 1 });
  await shown(page, "A bot takes");
  for (const before of ["not closed", "crosses itself", "closed and smoothed for you"]) {
    await press(page, "Undo");
    await shown(page, before);
  }
  await draw(page, bean);
  await shown(page, "A bot takes");
  const grid = (await stats(page)).position;
  await race.click();
  await until(
    page,
    (grid) => probe.stats().position && probe.distance(probe.stats().position, grid) > 1,
    grid,
  );
  await openList(page);
  await expectList(page, ["Yours", "*My course", ...BUILT_IN]);
});

test("own courses outlast a reload, have pictures, and can be renamed, saved with their id and deleted", async () => {
  const page = await play({ offline: "" });
  await openList(page);
  await bring(page, "hairpins.png", "track.png");
  await shown(page, "kept in this browser");
  await bring(page, "bean.png", "track.png");
  await expectList(page, ["Yours", "*track 2", "track", ...BUILT_IN]);

  await page.reload();
  await inPlay(page);
  await openList(page);
  await page.getByRole("radio", { name: "track 2" }).check();
  await until(page, () => {
    const picture = probe.find(".tile canvas");
    return new Set(picture.getContext("2d").getImageData(0, 0, picture.width, picture.height).data).size > 20;
  });
  await press(page, "Rename");
  await page.keyboard.insertText("<b>Bean</b>");
  await page.keyboard.press("Enter");
  await expectList(page, ["Yours", "*<b>Bean</b>", "track", ...BUILT_IN]);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save as a file")]);
  assert.equal(idOf(await download.path()), idOf(sample("bean.png")));

  await press(page, "Delete");
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await expectList(page, ["Yours", "track", "On this site", "*Blossom Ring", "Switchback", "Long Meadow"]);
  assert.deepEqual(Object.keys(await storedIds(page)), ["track"]);
});

test("where storage is refused, a course lasts as long as the page, and the player is told", async () => {
  const page = await arcade.page(SMALL);
  await page.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException("refused", "SecurityError");
    };
  });
  await play({ offline: "" }, page);
  await openList(page);
  await bring(page, "bean.png");
  await shown(page, "will not store it");
  await expectList(page, ["Yours", "*bean", ...BUILT_IN]);
});

test("a course is not taken for a listed one of its name, nor named as a stranger named it", async () => {
  const raceAs = async (name) => {
    const page = await play({ room: "" });
    await openList(page);
    await bring(page, "hairpins.png", name);
    await shown(page, "A bot takes");
    await press(page, "Race in a new room");
    const room = await until(page, () => new URLSearchParams(location.search).get("room"));
    await inPlay(page);
    const friend = await play({ room, name: "Bob" });
    await openList(friend);
    return friend;
  };
  await expectList(await raceAs("Long Meadow.png"), ["In this room", "*Long Meadow 2", ...BUILT_IN]);
  await expectList(await raceAs("Mine.png"), ["In this room", "*Mine", ...BUILT_IN]);
});

test("a tap settles which of two loops is the road", async () => {
  const page = await play(
    { offline: "" },
    await arcade.page({ ...PHONE, viewport: { width: 360, height: 640 } }),
  );
  await useTool(page, "Courses");
  await bring(page, "two-loops.svg");
  await shown(page, "Tap the one that is the road");
  const { width, height } = await page.locator(".fault").boundingBox();
  // This is on the top of the right-hand loop, which is 377 long. The other is 440.
  await page.locator(".fault").tap({ position: { x: 0.73 * width, y: 0.22 * height } });
  await shown(page, /\(3[78]\d in the file/);
  await bring(page, "two-loops.svg");
  await page.getByRole("button", { name: "Road 1" }).tap();
  await shown(page, /\(4[34]\d in the file/);
});

test("a file is caught on the header, on the front page, and before the game has loaded or has a name", async () => {
  const page = await arcade.page({ viewport: { width: 800, height: 500 } });
  let load;
  const mayLoad = new Promise((resolve) => (load = resolve));
  await page.route(/race-\w+\.wasm/, (route) => mayLoad.then(() => route.continue()));
  await page.goto(`${arcade.relay.url}?game=race&room=early`, { waitUntil: "commit" });
  await eventually(() => drop(page.locator("body > header"), "hairpins.png"), "the header to take a drop");
  load();
  await shown(page, "A bot takes");
  await heard(page, "ready");
  await expectList(page, ["Yours", "*hairpins", ...BUILT_IN]);
  await press(page, "Race in this room");
  await press(page, "Play");
  await until(page, () => probe.stats().connection === "online" && probe.stats().position);
  await openList(page);
  await expectList(page, ["Yours", "*hairpins", ...BUILT_IN]);

  await arcade.open({}, { page });
  assert.ok(await drop(page.locator(".lobby"), "bean.png"));
  await expectList(page, ["Yours", "*bean", "hairpins", ...BUILT_IN]);
});

test("every screen of the list and the pad fits a small phone, both ways up", async () => {
  const sizes = [
    [320, 480],
    [568, 280],
  ];
  const { faults, screens } = await sweepCourses(arcade, { lang: "ja", isTouch: true, sizes });
  assert.deepEqual(faults, []);
  assert.equal(screens, 12);
});
