import { button, h, onEnter } from "./dom.js";
import { addPanel } from "./panel.js";
const TEXT = {
en: {
title: "This world",
offline: "This world is kept in this browser. Each room name is a world of its own.",
public: "This is the public world: it has no owner, and everyone may build. Go to a new room name to make your own.",
open: "Everyone may build here.",
locked: "This world is read-only for all but its owner.",
own: "You own this world. This browser remembers the key; keep a copy to use it from another. Whoever has it is an owner.",
key: "Owner's key",
lock: "Read-only for others",
use: "Use key",
wrong: "That is not this world's key.",
},
ja: {
title: "このワールド",
offline: "このワールドはこのブラウザに保存されます。ルーム名ごとに別のワールドになります。",
public: "公開ワールドです。オーナーはおらず、だれでも建築できます。新しいルーム名に入ると自分のワールドを作れます。",
open: "だれでも建築できます。",
locked: "オーナー以外は閲覧専用です。",
own: "あなたがオーナーです。キーはこのブラウザに保存されています。別の端末で使うには控えてください。キーを持つ人は全員オーナーです。",
key: "オーナーキー",
lock: "ほかの人は閲覧専用",
use: "キーを使う",
wrong: "このワールドのキーではありません。",
},
};
export async function createPanel(context, close, standing) {
const { stage, canvas, session, rejoin } = context;
const world =  (context.world);
const text = TEXT[stage.lang === "ja" ? "ja" : "en"];
let hasTried = false;
const says = h("p", { role: "status" });
const key = h("input", { autocomplete: "off", spellcheck: false, maxLength: 100, onfocus: () => key.select() });
const keyLine = h("label", "", text.key, key);
keyLine.onclick = (event) => event.stopPropagation();
const lock = h("input", { type: "checkbox", onchange: () => session()?.lock(lock.checked) });
const lockLine = h("div", "switches", h("label", "", lock, text.lock));
const use = button(text.use, useKey);
onEnter(key, useKey);
function useKey() {
if (key.readOnly || !key.value.trim()) return;
hasTried = true;
world.keys.write({ key: key.value.trim() });
canvas.focus();
rejoin();
}
function refresh() {
const { access } = world;
const isPublic = /^public-\d+$/.test(standing().room);
const canOwn = !!access && !isPublic && !!standing().name;
key.readOnly = !!access?.owner;
lock.checked = !!access?.locked;
keyLine.hidden = !canOwn;
lockLine.hidden = !key.readOnly;
use.hidden = !canOwn || key.readOnly;
if (key.readOnly) key.value = world.keys.read().key;
if (!access) says.textContent = session()?.stats().connection === "offline" ? text.offline : "";
else if (isPublic || access.owner) says.textContent = isPublic ? text.public : text.own;
else says.textContent = `${access.locked ? text.locked : text.open} ${hasTried ? text.wrong : ""}`;
}
return { element: await addPanel(context, "world", text.title, close, [says, keyLine, lockLine, use]), refresh };
}