// Turns the scenarios' rounds into the rows of the table, and judges each against its target.
import { summarise } from "./statistics.js";

const CPU = { figure: "cpuMicroseconds", name: "CPU", unit: "µs per client-second" };
const PAYLOAD = { figure: "downBytes", name: "payload down", unit: "B/s per client" };
const WIRE = { figure: "wireDownBytes", name: "wire bytes down", unit: "B/s per client" };
const MEMORY = { figure: "memoryKib", name: "memory", unit: "KiB per client" };
const TICKS = { figure: "tickHz", name: "slowest client's ticks", unit: "a second", against: null };
const CORE = { figure: "serverShare", name: "CPU", unit: "share of one core", against: null };
const OWN = { figure: "own", name: "own ball's correction", unit: "units, 99th percentile" };
const OTHERS = { figure: "others", name: "other balls' correction", unit: "units, 99th percentile" };
const GAPS = { figure: "gapsPerMinute", name: "gaps over 150 ms", unit: "a minute" };
const LATENESS = { figure: "lateP99Ms", name: "lateness", unit: "ms, 99th percentile" };

const fraction = (parts) => ({
  text: `at most 1/${parts}`,
  ratio: 1 / parts,
  isMet: ({ ratio }) => ratio <= 1 / parts,
});
const times = (most) => ({ text: `at most ${most} times`, ratio: most, isMet: ({ ratio }) => ratio <= most });
const kib = (most) => ({ text: `at most ${most} KiB`, isMet: ({ warpback }) => warpback.median <= most });
/** A missed tick rate is a fault of the round. */
const FULL_RATE = { text: "the full rate", isMet: ({ faults }) => faults.length === 0 };

const crowd = (what) => (result) => what.replace("N", result.clients.toLocaleString("en"));
const atDefaults = (controls, payloadParts) => ({
  title: crowd(`Sumo, N with ${controls}, own defaults`),
  measures: [{ ...CPU, target: fraction(4) }, { ...PAYLOAD, target: fraction(payloadParts) }, WIRE],
});
const capacity = (title) => ({
  title: crowd(title),
  measures: [
    { ...TICKS, target: FULL_RATE },
    CORE,
    { ...CPU, against: "tenth", target: times(1) },
    { ...MEMORY, against: null, target: kib(16) },
  ],
});
const CORRECTIONS = { title: ({ rttMs }) => `Sumo, ${rttMs} ms round trip`, measures: [OWN, OTHERS] };
const LOSS = {
  title: ({ loss, burst }) => `Sumo, 100 ms, ${loss}% loss${burst ? ` in bursts of ${burst} ms` : ""}`,
  measures: [GAPS, LATENESS],
};

const LAYOUT = {
  "sumo-equal": {
    title: crowd("Sumo, N clients, equal rates"),
    measures: [
      { ...CPU, target: fraction(2) },
      { ...CPU, against: "floor", target: times(1.25) },
      PAYLOAD,
      WIRE,
      MEMORY,
    ],
  },
  "sumo-sticks": atDefaults("sticks", 7),
  "sumo-keys": atDefaults("keyboards", 10),
  snake: {
    title: crowd("Snake, N clients, equal rates"),
    measures: [{ ...CPU, target: fraction(3) }, { ...PAYLOAD, target: fraction(3) }, WIRE],
  },
  "capacity-sumo": capacity("Sumo, N on one core"),
  "capacity-snake": capacity("Snake, N in one arena"),
  "corrections-100": CORRECTIONS,
  "corrections-200": CORRECTIONS,
  "loss-1": LOSS,
  "loss-3": LOSS,
  "loss-bursts": LOSS,
};

export function makeRows(results) {
  return Object.entries(results).flatMap(([scenario, result]) => {
    const { title, measures } = LAYOUT[scenario];
    return measures.map((measure) => ({
      scenario,
      title: title(result),
      ...makeRow(measure, result.rounds),
    }));
  });
}

/** Rounds with a fault stay in the medians, and mark the row. */
function makeRow({ figure, name, unit, against = "colyseus", target }, rounds) {
  const summary = (side) => summarise(rounds[side].map((round) => round[figure]));
  const warpback = summary("warpback");
  const other = against && summary(against);
  const ratio = other && warpback.median / other.median;
  const faults = ["warpback", against].flatMap((side) => rounds[side] ?? []).flatMap((round) => round.faults);
  return {
    measure: name,
    unit,
    warpback,
    against,
    other,
    ratio,
    target: target ? { text: target.text, ratio: target.ratio } : null,
    isMet: target ? target.isMet({ warpback, ratio, faults }) : null,
    hasFaults: faults.length > 0,
  };
}
