import { button, h } from "./dom.js";
import { addPanel } from "./panel.js";
import { HOME, locate } from "./files.js";
import { getBytes, getJson, loadWasm } from "./site.js";
const TEXT = {
en: {
title: "Courses",
course: "Course",
reverse: "Reverse",
pick: "Bring your own…",
hint: "Draw one loop in black in any paint program, and drop the picture here. PNG, JPEG, text or CSV.",
reading: "Reading…",
offline: "Race offline",
here: "Race in this room",
newRoom: "Race in a new room",
refused: ( name,  why) => `“${name}” cannot be raced: ${why}.`,
},
ja: {
title: "コース",
course: "コース",
reverse: "逆走",
pick: "自分のコースを使う…",
hint: "お絵かきソフトで黒い輪を1本描いて、ここにドロップ。PNG、JPEG、テキスト、CSV に対応。",
reading: "読み込み中…",
offline: "オフラインで走る",
here: "このルームで走る",
newRoom: "新しいルームで走る",
refused: ( name,  why) => `「${name}」は使えません: ${why}。`,
},
};
const PLAIN = {
en: { title: "Levels", course: "Level", hint: "", offline: "Play offline", here: "Play in this room", newRoom: "Play in a new room" },
ja: { title: "ステージ", course: "ステージ", hint: "", offline: "オフラインで遊ぶ", here: "このルームで遊ぶ", newRoom: "新しいルームで遊ぶ" },
};
const MAX_READ_BYTES = 41 << 20;
const MAX_NAME = 64;
export async function createPanel(context, close) {
const { stage, relay, canvas } = context;
const levels =  (context.levels);
const lang = stage.lang === "ja" ? "ja" : "en";
const text = { ...TEXT[lang], ...(!levels.entry.importer && PLAIN[lang]) };
const sources = new Map();
const brought = new Map();
let shown = null;
let turns = 0;
let followed = "";
const list = h("select", { ariaLabel: text.course, onchange: () => showChosen() });
list.onclick = (event) => event.stopPropagation();
const reverse = h("input", { type: "checkbox", onchange: () => showChosen(says.textContent ?? "") });
const picture = h("canvas", "");
const says = h("p", { role: "status" });
const picker = h("input", { type: "file", hidden: true, onchange: () => picker.files?.[0] && bring(picker.files[0]) });
const pick = button(text.pick, () => picker.click());
const go = [button(text.offline, () => play(false)), button(levels.isNamed ? text.here : text.newRoom, () => play(true))];
go[1].hidden = !relay;
pick.hidden = !levels.entry.importer;
function play(online) {
canvas.focus();
close();
if (shown) levels.play(shown, online);
}
function offer(name, source) {
const option = h("option", "", name);
sources.set(option, source);
list.append(option);
return option;
}
function offerBrought(name, source) {
brought.get(name)?.remove();
const option = offer(name, () => source);
brought.set(name, option);
return option;
}
function show(level, message, isRefused = false) {
shown = level;
for (const each of go) each.disabled = !level;
says.textContent = message;
says.className = isRefused ? "refused" : "";
picture.className = "";
picture.hidden = !level;
if (level) levels.game().draw_level(level, picture);
}
async function showChosen(message = text.hint) {
const [turn, option] = [++turns, list.selectedOptions[0]];
try {
const source = await sources.get(option)?.();
if (turn === turns && source) show({ name: option.textContent ?? "", source, is_reversed: reverse.checked }, message);
} catch (error) {
if (turn === turns) show(null, `${error}`, true);
}
}
async function bring(file) {
const [turn, { importer }] = [++turns, levels.entry];
if (!importer) return;
show(null, text.reading);
list.selectedIndex = -1;
picker.value = "";
try {
const [module, bytes] = await Promise.all([ (loadWasm(importer, locate)), file.slice(0, MAX_READ_BYTES).arrayBuffer()]);
const [{ source, message }, png] = module.read(new Uint8Array(bytes), lang);
const fault = png && (await createImageBitmap(new Blob([png])));
if (turn !== turns) return;
if (source) {
offerBrought(file.name.replace(/(?<=.)\.[^.]*$/, "").slice(0, MAX_NAME), source).selected = true;
return showChosen(message);
}
show(null, text.refused(file.name, message), true);
if (!fault) return;
Object.assign(picture, { width: fault.width, height: fault.height, hidden: false, className: "fault" });
picture.getContext("2d")?.drawImage(fault, 0, 0);
} catch (error) {
if (turn === turns) show(null, text.refused(file.name, `${error}`), true);
}
}
async function listCourses() {
const theirs = relay && relay.href !== HOME?.href ? await getJson("site.json", relay).catch(() => null) : null;
const ours = levels.entry.levels ?? [];
const more = theirs?.games?.find((game) => game.name === context.game)?.levels ?? [];
for (const { name, source } of ours) offer(name, () => getBytes(locate(source)));
for (const { name, source } of more) {
if (relay && !ours.some((level) => level.source === source)) offer(name, () => getBytes(new URL(source, relay)));
}
}
function refresh() {
const { current, dropped } = levels;
if (element.hidden) return;
const hasChanged = current && followed !== current.id;
followed = current?.id ?? "";
levels.dropped = null;
if (dropped) return void bring(dropped);
if (!hasChanged) return;
const { name, source, is_reversed } = current.level;
const listed = brought.has(name) ? null : [...list.options].find((option) => option.textContent === name);
const option = listed ?? offerBrought(name, source);
[option.selected, reverse.checked] = [true, is_reversed];
showChosen();
}
const choice = h("div", "switches", list, ...(levels.entry.reverses ? [h("label", "", reverse, text.reverse)] : []));
const content = [choice, picture, h("div", "switches", ...go), says, h("div", "switches", pick), picker];
const [element] = await Promise.all([addPanel(context, "levels", text.title, close, content), listCourses()]);
return { element, refresh };
}