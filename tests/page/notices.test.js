import assert from "node:assert/strict";
import { test } from "node:test";
import { NoticeQueue } from "../../www/hud/notice-queue.js";

/** Lets time pass until the queue is empty, and returns each notice with the milliseconds for which it showed. */
function drain(queue) {
  const seen = [];
  while (queue.current) {
    if (seen.at(-1)?.[0] !== queue.current) seen.push([queue.current, 0]);
    seen.at(-1)[1] += 100;
    queue.pass(100);
  }
  return seen;
}

test("each notice shows in its turn, and a longer one for longer", () => {
  const queue = new NoticeQueue();
  const texts = ["Locked.", "The relay cannot save this world just now.", "Locked."];
  for (const text of texts) queue.add(text);
  const seen = drain(queue);
  assert.deepEqual(
    seen.map(([text]) => text),
    texts,
  );
  assert.ok(seen[0][1] >= 3000 && seen[1][1] > seen[0][1] + 1000);
});

test("a notice that is repeated shows once, and one that is withdrawn not at all", () => {
  const queue = new NoticeQueue();
  for (const text of ["Copied.", "Copied."]) queue.add(text);
  queue.add("Offline.", "session");
  queue.withdraw("session");
  const seen = drain(queue);
  assert.ok(seen.length === 1 && seen[0][1] < 4000, JSON.stringify(seen));
});

test("a flood keeps the notice that is being read, and the newest", () => {
  const queue = new NoticeQueue();
  for (let count = 1; count <= 100; count++) queue.add(`${count}`);
  assert.deepEqual(
    drain(queue).map(([text]) => Number(text)),
    [1, 94, 95, 96, 97, 98, 99, 100],
  );
});
