import assert from "node:assert/strict";
import { test } from "node:test";
import { pickParts } from "../../www/hud/parts.js";
import { letterOf } from "../../www/input/keys.js";
import { spikeFilter } from "../../www/input/spikes.js";

test("a letter goes by its label, and by its position in a layout that has no Latin letters", () => {
  for (const [key, code, letter] of [
    ["m", "Semicolon", "M"],
    [",", "KeyM", null],
    ["M", "KeyM", "M"],
    ["ь", "KeyM", "M"],
    ["ั", "KeyY", "Y"],
    ["Process", "KeyT", "T"],
    ["ç", "KeyC", null],
    ["Dead", "KeyN", null],
  ]) {
    assert.equal(letterOf({ key, code }), letter, `${key} at ${code}`);
  }
});

test("one huge move of the mouse is a spike, and a flick that builds up is not", () => {
  const spikes = (moves) => {
    const isSpike = spikeFilter();
    return moves.filter((movementX, index) =>
      isSpike({ movementX, movementY: 0, timeStamp: 1000 + 16 * index }),
    );
  };
  assert.deepEqual(spikes([3, 4, -400, 2]), [-400]);
  assert.deepEqual(spikes([30, 110, 380, 600, 200]), []);
});

test("the hud attribute is read as people type it, and a mistake is named", (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const parts = (attribute) => [...pickParts(attribute, ["help"])];
  for (const typed of ["scores chat", "Chat,SCORES", " chat ,\nscores, ", "ｃｈａｔ、　scores"]) {
    assert.deepEqual(parts(typed), ["scores", "chat"]);
  }
  assert.deepEqual([parts(null), parts("none"), warn.mock.callCount()], [["help"], [], 0]);
  assert.deepEqual(parts("chat scoreboard"), ["chat"]);
  assert.match(warn.mock.calls[0].arguments[0], /no part “scoreboard”.*scores/);
});
