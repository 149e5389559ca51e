// Has the arcade's page follow the `dev` command. No other site has this folder, and no other module imports from it.

/** @import { Build, Problem, Status } from "./types.js" */
import { SITE } from "../files.js";
import { Bar } from "./bar.js";
import { adopt, forgetWasm, swap, visitAgain } from "./games.js";
import { follow, startMatches } from "./relay.js";
import { SecondPlayer } from "./second-player.js";
import { words } from "./text.js";

/** It is null while the relay is away. @type {Status | null} */
let status = null;
/** @type {Build | null} */
let build = null;
/** @type {SecondPlayer | null} */
let second = null;
/** The swaps that this page has made, as the status counts them. @type {Status["swaps"]} */
let swaps = {};
/** Why each broken picture was not swapped in. @type {Map<string, string>} */
const broken = new Map();
/** Whether the match may be older than the rules, so that a panic is worth one more try in a new one. */
let mayBeUnfit = true;
/** The element that had the keys before a new build came. @type {Element | null} */
let focused = null;

const first = () => document.querySelector("warpback-game");

const bar = new Bar({
  startMatch: () => startMatches("new-match"),
  toggleSecond() {
    const element = first();
    second?.leave();
    second =
      element && !second ? new SecondPlayer(element, { name: words().secondName, lagMs: bar.lagMs }) : null;
    element?.focus();
    show();
  },
  changeLag: () => second?.setLag(bar.lagMs),
});

function show() {
  const [text] = broken.values();
  /** @type {Problem | null} */
  const problem = status?.progress.problem ?? (text ? { kind: "asset", text } : null);
  const state = status?.progress.is_building ? "building" : problem ? "failed" : "ready";
  bar.show({ state: build && !status ? "lost" : state, problem, hasGame: !!first(), hasSecond: !!second });
}

function rejoin() {
  const element = first();
  focused = document.activeElement;
  if (element) visitAgain(element);
}

/** @param {Build} next */
function takeBuild(next) {
  if (build && build.kit !== next.kit) return location.reload();
  const isPlayingIt = !build && JSON.stringify(next.games) === JSON.stringify(SITE.games);
  [build, swaps, mayBeUnfit] = [next, {}, true];
  broken.clear();
  if (isPlayingIt) return;
  adopt(next);
  rejoin();
}

/** @param {Status["swaps"]} counts */
async function takeSwaps(counts) {
  const names = Object.keys(counts).filter((name) => counts[name] !== swaps[name]);
  swaps = counts;
  for (const name of names) {
    broken.delete(name);
    await swap(name).catch((error) => broken.set(name, error.message));
  }
}

/**
 * The element's events do not bubble, so they are caught on their way down.
 * @param {string} type
 * @param {(element: HTMLElement, detail: any) => void} listener
 */
function onGame(type, listener) {
  const hear = (/** @type {Event} */ event) =>
    event instanceof CustomEvent && listener(/** @type {HTMLElement} */ (event.target), event.detail);
  document.addEventListener(type, hear, true);
}

onGame("ready", (element) => {
  if (element === first()) second?.follow();
  if (element === focused) {
    element.focus();
    focused = null;
  }
  show();
});

// A page predicts and draws, so it may panic on an old state that the relay has no trouble with.
onGame("error", async (_, { reason }) => {
  if (reason !== "crashed" || !mayBeUnfit) return;
  mayBeUnfit = false;
  await startMatches("unfit");
  forgetWasm();
  rejoin();
});

new MutationObserver(show).observe(document.documentElement, { attributeFilter: ["lang"] });
show();
follow(
  async (next, nextBuild) => {
    status = next;
    if (nextBuild) takeBuild(nextBuild);
    await takeSwaps(next.swaps);
    show();
  },
  () => {
    status = null;
    show();
  },
);
