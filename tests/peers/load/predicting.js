// Rooms full of predicting Colyseus pages, as a child of the benchmark.
import { setTimeout as sleep } from "node:timers/promises";
import { TICK_HZ, usesKeys } from "../games/common.js";
import { answerParent } from "../harness/child.js";
import { quantile } from "../harness/statistics.js";
import { Pacer } from "./pacer.js";
import { totals } from "./socket.js";

const { SumoPage } = await import("../colyseus/sumo-page.js");

answerParent({
  async play({ url, clients, warmUpSeconds, seconds }) {
    const pacer = new Pacer(TICK_HZ);
    const errors = { own: [], others: [] };
    const onError = (isOwn, distance) => (isOwn ? errors.own : errors.others).push(distance);
    for (let number = 0; number < clients; number++) {
      const page = await SumoPage.join(url, usesKeys("mixed", number), number, onError);
      // A screen's frames carry even times, however late the code runs.
      pacer.add((_, dueAt) => page.frame(dueAt));
    }
    await sleep(warmUpSeconds * 1000);
    errors.own.length = errors.others.length = 0;
    const before = { ...totals };
    await sleep(seconds * 1000);
    const rate = (name) => (totals[name] - before[name]) / clients / seconds;
    return {
      own: quantile(errors.own, 0.99),
      others: quantile(errors.others, 0.99),
      downBytes: rate("downBytes"),
      downHz: rate("downMessages"),
      upHz: rate("upMessages"),
    };
  },
});
