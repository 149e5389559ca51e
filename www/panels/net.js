/** @import { Context, Panel, PanelText } from "../types.js" */
/** @import { Stats } from "../wasm.js" */
import { button, h, setText } from "../dom.js";

const SAMPLE_MS = 100;
const SAMPLES = 80;
/** Byte rates are taken over this many samples. */
const RATE_SAMPLES = 20;
const STALL_MS = 700;
/** A ghost waits 2.5 s for its page, which then needs time to run past the threshold. */
const GHOST_STALL_MS = 4200;
/** `warpback sim --network` has the same presets. */
const NETWORKS = {
  none: { delay: 0, jitter: 0, loss: 0, burst: 0 },
  mobile: { delay: 80, jitter: 20, loss: 1, burst: 0 },
  wifi: { delay: 100, jitter: 20, loss: 3, burst: 0 },
  train: { delay: 150, jitter: 40, loss: 5, burst: 100 },
};
const LINK_SETTINGS = /** @type {const} */ (["delay", "jitter", "loss", "burst"]);

/**
 * @param {HTMLCanvasElement} graph
 * @param {number[]} drifts oldest first
 * @param {number} threshold
 */
function drawGraph(graph, drifts, threshold) {
  const pen = graph.getContext("2d");
  if (!pen) return;
  const { width, height } = graph;
  const scale = height / (threshold * 1.6);
  const step = width / SAMPLES;
  pen.clearRect(0, 0, width, height);
  drifts.forEach((drift, index) => {
    const bar = Math.max(3, drift * scale);
    pen.fillStyle = drift > threshold ? "#ff5a4e" : "#3ddbc4";
    pen.fillRect(width - (drifts.length - index) * step, height - bar, step - 2, bar);
  });
  pen.fillStyle = "#ffc94d";
  const line = height - threshold * scale;
  for (let x = 0; x < width; x += 20) pen.fillRect(x, line, 12, 3);
  pen.font = "bold 22px system-ui, sans-serif";
  pen.fillText(`${threshold}`, 10, line - 8);
}

/**
 * Shows the prediction at work, and what the sockets are doing, and lets the player add lag and loss.
 * @param {Context} context
 * @param {PanelText} panelText
 * @returns {Panel}
 */
export function createNetPanel({ about, net, session, applyNet }, { net: text }) {
  const threshold = () => net.threshold ?? about.warp_threshold;

  const networks = h(
    "select",
    { ariaLabel: text.network },
    ...Object.entries(text.networks).map(([value, name]) =>
      h("option", { value, disabled: value === "custom" }, name),
    ),
  );
  networks.onchange = () => {
    Object.assign(net, NETWORKS[/** @type {keyof typeof NETWORKS} */ (networks.value)]);
    applyNet();
    showSettings();
  };

  /** @type {(() => void)[]} */
  const showSliders = [];
  function showSettings() {
    const preset = Object.entries(NETWORKS).find(([, it]) =>
      LINK_SETTINGS.every((key) => it[key] === net[key]),
    );
    networks.value = preset?.[0] ?? "custom";
    showSliders.forEach((show) => show());
  }

  /**
   * @param {(typeof LINK_SETTINGS)[number] | "threshold"} setting
   * @param {number} min
   * @param {number} max
   * @param {number} step
   */
  function slider(setting, min, max, step, unit = "") {
    const range = h("input", {
      type: "range",
      min: `${min}`,
      max: `${max}`,
      step: `${step}`,
      ariaLabel: text[setting],
    });
    const shown = h("span", "");
    showSliders.push(() => {
      range.valueAsNumber = net[setting] ?? threshold();
      shown.textContent = range.value + unit;
    });
    range.oninput = () => {
      net[setting] = range.valueAsNumber;
      applyNet();
      showSettings();
    };
    return h("label", "slider", text[setting], range, shown);
  }

  const ghost = h("input", { type: "checkbox", checked: net.ghost });
  ghost.onchange = () => {
    net.ghost = ghost.checked;
    applyNet();
  };
  const figures = text.figures.map(() => h("dd", "", "–"));
  const graph = h("canvas", { width: 560, height: 112, role: "img", ariaLabel: text.graph });
  const bond = h("p", "bond");
  const notch = about.warp_threshold / 20;
  const content = [
    h("p", "", text.idea),
    graph,
    h("dl", "", ...figures.map((figure, index) => h("div", "", h("dt", "", text.figures[index]), figure))),
    bond,
    h(
      "div",
      "switches",
      h("label", "", ghost, text.ghost),
      button(text.stall, () => session()?.stall(about.roams ? GHOST_STALL_MS : STALL_MS)),
    ),
    h("p", "", text.stallHint),
    h("label", "slider", text.network, networks),
    slider("delay", 0, 500, 10, " ms"),
    slider("jitter", 0, 100, 5, " ms"),
    slider("loss", 0, 10, 0.5, "%"),
    slider("burst", 0, 200, 10, " ms"),
    slider("threshold", notch, notch * 80, notch),
  ];
  showSettings();

  /** @type {number[]} */
  let drifts = [];
  /** @type {(Stats & { at: number })[]} */
  let history = [];
  /** @type {unknown} */
  let sampled = null;
  function refresh() {
    const current = session();
    if (current !== sampled) history = [];
    sampled = current;
    if (!current) return;
    const now = { ...current.stats(), at: performance.now() };
    history = [...history.slice(-RATE_SAMPLES), now];
    drifts = [...drifts.slice(1 - SAMPLES), current.take_peak_drift()];
    const [then] = history;
    const rate = (/** @type {"down_bytes" | "up_bytes"} */ total) =>
      `${Math.round(((now[total] - then[total]) * 1000) / (now.at - then.at || 1))} B/s`;
    const loop = now.loop_hz ? `${now.loop_hz} Hz` : "–";
    const values = [
      `${Math.round(now.rtt_ms)} ms`,
      now.sockets || "–",
      rate("down_bytes"),
      rate("up_bytes"),
      now.drift.toFixed(1),
      now.warps,
      now.desyncs,
      loop,
    ];
    setText(bond, now.sockets ? text.bond[now.bond] : "");
    values.forEach((value, index) => (figures[index].textContent = `${value}`));
    drawGraph(graph, drifts, threshold());
  }
  return { title: text.title, content, refresh, refreshMs: SAMPLE_MS };
}
