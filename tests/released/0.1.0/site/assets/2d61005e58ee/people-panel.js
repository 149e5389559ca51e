import { button, every, h } from "./dom.js";
import { addPanel } from "./panel.js";
const TEXT = {
en: {
title: "People",
nobody: "Nobody else is here yet.",
mute: "Mute",
unmute: "Unmute",
kick: "Send out",
hide: "Hide spectators' chat",
quiet: "Switch spectators' chat off for everyone",
isQuiet: "The room's maker has switched spectators' chat off.",
code: "This room's code is",
},
ja: {
title: "参加者",
nobody: "ほかにはまだだれもいません。",
mute: "ミュート",
unmute: "解除",
kick: "退出させる",
hide: "観戦者のチャットを隠す",
quiet: "観戦者のチャットを全員でオフにする",
isQuiet: "ルームの作成者が観戦者のチャットをオフにしています。",
code: "このルームのコード:",
},
};
const MAX_LISTED = 60;
export async function createPanel(context, close, standing) {
const { stage, session, signal } = context;
const { chat } = standing();
const text = TEXT[stage.lang === "ja" ? "ja" : "en"];
const [says, list] = [h("p", ""), h("div", "names")];
const hide = h("input", { type: "checkbox", onchange: () => chat.hideSpectators(hide.checked) });
const quiet = h("input", { type: "checkbox", onchange: () => session()?.quiet_spectators(quiet.checked) });
const quietLine = h("div", "switches", h("label", "", quiet, text.quiet));
let shown = "";
function row(name) {
const mute = button(chat.muted.has(name) ? text.unmute : text.mute, () => {
chat.toggleMute(name);
refresh();
});
const kick = chat.order?.maker ? button(text.kick, () => session()?.kick(name)) : "";
return h("div", { className: "switches", role: "group", ariaLabel: name }, h("bdi", "", name), mute, kick);
}
function refresh() {
if (element.hidden) return;
const { name, room } = standing();
const everyone = new Set([...chat.speakers(), ...chat.muted, ...(session()?.people() ?? [])]);
const names = [...everyone].filter((other) => other !== name && other !== chat.ownName).slice(0, MAX_LISTED);
const now = JSON.stringify([names, [...chat.muted], chat.order, room]);
if (now === shown) return;
shown = now;
says.textContent = [chat.order && `${text.code} ${room}`, chat.order?.quiet && text.isQuiet].filter(Boolean).join(" · ");
list.replaceChildren(...(names.length ? names.map(row) : [h("p", "", text.nobody)]));
quietLine.hidden = !chat.order?.maker;
quiet.checked = !!chat.order?.quiet;
}
const element = await addPanel(context, "people", text.title, close, [says, list, h("div", "switches", h("label", "", hide, text.hide)), quietLine]);
every(signal, 500, refresh);
return { element, refresh };
}