import { button, every, h } from "./dom.js";
import { addPanel } from "./panel.js";
const SAMPLE_MS = 100;
const SAMPLES = 80;
const RATE_SAMPLES = 20;
const STALL_MS = 700;
const GHOST_STALL_MS = 4200;
const TEXT = {
en: {
title: "Prediction at work",
idea: "Your page plays ahead of the relay. Small drift is blended away; past the threshold you warp back.",
figures: ["Round trip", "Down", "Up", "Drift", "Warps", "Desyncs", "Relay loop"],
graph: "Drift over the last 8 seconds, against the threshold",
delay: "Delay",
jitter: "Jitter",
threshold: "Threshold",
ghost: "Relay's ghost",
stall: "Stall",
stallHint: "Stall, then steer: the relay misses it, and you warp.",
},
ja: {
title: "先読みのしくみ",
idea: "このページはリレーより先を予測して動きます。小さなズレはなめらかに直し、しきい値を超えるとワープで戻します。",
figures: ["往復時間", "受信", "送信", "ズレ", "ワープ", "不一致", "リレー周期"],
graph: "直近8秒のズレとしきい値",
delay: "遅延",
jitter: "ゆらぎ",
threshold: "しきい値",
ghost: "リレー上の位置",
stall: "通信を止める",
stallHint: "止めた直後に動くと、操作が届かずワープします。",
},
};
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
export async function createPanel(context, close) {
const { stage, about, net, signal, session, applyNet } = context;
const text = TEXT[stage.lang === "ja" ? "ja" : "en"];
const threshold = () => net.threshold ?? about.warp_threshold;
function slider(setting, min, max, step, unit = "") {
const range = h("input", { type: "range", min: `${min}`, max: `${max}`, step: `${step}`, ariaLabel: text[setting] });
range.valueAsNumber = net[setting] ?? threshold();
const shown = h("span", "", range.value + unit);
range.oninput = () => {
net[setting] = range.valueAsNumber;
shown.textContent = range.value + unit;
applyNet();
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
const notch = about.warp_threshold / 20;
const element = await addPanel(context, "net", text.title, close, [
h("p", "", text.idea),
graph,
h("dl", "", ...figures.map((figure, index) => h("div", "", h("dt", "", text.figures[index]), figure))),
h("div", "switches", h("label", "", ghost, text.ghost), button(text.stall, () => session()?.stall(about.roams ? GHOST_STALL_MS : STALL_MS))),
h("p", "", text.stallHint),
slider("delay", 0, 500, 10, " ms"),
slider("jitter", 0, 100, 5, " ms"),
slider("threshold", notch, notch * 80, notch),
]);
let drifts = [];
let history = [];
let sampled = null;
every(signal, SAMPLE_MS, () => {
const current = element.hidden ? null : session();
if (current !== sampled) history = [];
sampled = current;
if (!current) return;
const now = { ...current.stats(), at: performance.now() };
history = [...history.slice(-RATE_SAMPLES), now];
drifts = [...drifts.slice(1 - SAMPLES), current.take_peak_drift()];
const [then] = history;
const rate = ( total) =>
`${Math.round(((now[total] - then[total]) * 1000) / (now.at - then.at || 1))} B/s`;
const loop = now.loop_hz ? `${now.loop_hz} Hz` : "–";
const values = [`${Math.round(now.rtt_ms)} ms`, rate("down_bytes"), rate("up_bytes"), now.drift.toFixed(1), now.warps, now.desyncs, loop];
values.forEach((value, index) => (figures[index].textContent = `${value}`));
drawGraph(graph, drifts, threshold());
});
return { element };
}