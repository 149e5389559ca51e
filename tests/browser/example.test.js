import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { stats, until, useArcade } from "./arcade.js";
import { startRelay } from "./harness.js";

const arcade = useArcade();

test("the example game plays online on a relay of its own", async (t) => {
  const host = await startRelay({ command: [fileURLToPath(new URL("../../target/debug/dots-host", import.meta.url))] });
  t.after(() => host.stop());
  const page = await arcade.play({}, { site: host.url });
  await page.keyboard.down("ArrowRight");
  await until(page, () => probe.heard("score").length);
  const { connection, desyncs } = await stats(page);
  assert.deepEqual({ connection, desyncs }, { connection: "online", desyncs: 0 });
});
