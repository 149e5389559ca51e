// Colyseus players who note when each state patch arrives, as a child of the benchmark.
import { setTimeout as sleep } from "node:timers/promises";
import { punctuality } from "../../lossy/punctuality.js";
import { BEAT_HZ, TICK_HZ } from "../games/common.js";
import { answerParent } from "../harness/child.js";
import { ColyseusPlayer } from "./colyseus.js";
import { Pacer } from "./pacer.js";
import { inputAt, recordTraces } from "./traces.js";

const WARM_UP_MS = 2000;
const AGAIN_ACTS = 2 * BEAT_HZ;

answerParent({
  async play({ url, clients, seconds }) {
    const pacer = new Pacer(BEAT_HZ);
    const join = async (trace, number) => {
      await sleep(number * 100);
      const player = await ColyseusPlayer.join({ url, game: "sumo" });
      pacer.add((acts) => player.play([inputAt(trace, (acts * TICK_HZ) / BEAT_HZ)], acts % AGAIN_ACTS === 0));
      return player;
    };
    const players = await Promise.all(recordTraces("sumo", clients, "mixed").map(join));
    await sleep(WARM_UP_MS);
    const arrivals = players.map(({ room }) => {
      const times = [];
      room.onStateChange(() => times.push(performance.now()));
      return times;
    });
    await sleep(seconds * 1000);
    return { ...punctuality(arrivals), downHz: arrivals.flat().length / clients / seconds };
  },
});
