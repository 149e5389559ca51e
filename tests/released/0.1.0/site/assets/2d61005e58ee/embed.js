import { button, h, settled, stylesheet } from "./dom.js";
const TEXT = {
en: {
title: "Embed this game",
element: "Paste these two lines into your page",
frame: "Or, where scripts are not allowed, a frame",
copy: "Copy",
copied: "Copied.",
byHand: "It is selected: copy it with your keys or menu.",
close: "Close",
},
ja: {
title: "このゲームを埋め込む",
element: "この2行をページに貼り付けてください",
frame: "スクリプトが使えない場合は、こちら",
copy: "コピー",
copied: "コピーしました。",
byHand: "選択しました。キーかメニューでコピーしてください。",
close: "閉じる",
},
};
function markup(tag, attributes) {
const element = document.implementation.createHTMLDocument().createElement(tag);
for (const [name, value] of attributes) element.setAttribute(name, value);
return new XMLSerializer().serializeToString(element).replace(/ xmlns="[^"]*"/, "").replaceAll('=""', "");
}
export async function showEmbed({ home, game, attributes, lang }) {
const text = TEXT[lang];
const options = [["game", game], ...attributes.filter(([name]) => name !== "game" && name !== "name")];
const own = options.filter(([name]) => name !== "relay");
const says = h("p", { role: "status" });
function snippet(label, value) {
const field = h("textarea", { value, readOnly: true, rows: 4 });
const copy = async () => {
field.select();
says.textContent = await Promise.resolve().then(() => navigator.clipboard.writeText(value)).then(() => text.copied, () => text.byHand);
};
return h("div", "", h("label", "", label, field), button(text.copy, copy));
}
const script = markup("script", [["type", "module"], ["src", `${home}warpback.js`]]);
const address = `${home}?${new URLSearchParams([...options, ["embed", ""]])}`;
const frame = [["src", address], ["title", game], ["width", "800"], ["height", "450"], ["allow", "fullscreen; gamepad; clipboard-write"]];
const sheet = stylesheet("embed.css");
const dialog = h(
"dialog",
{ className: "embed", ariaLabel: text.title, onclose: () => dialog.remove() },
sheet,
h("h2", "", text.title),
snippet(text.element, `${script}\n${markup("warpback-game", own)}`),
snippet(text.frame, markup("iframe", frame)),
h("div", "", says, button(text.close, () => dialog.close())),
);
document.body.append(dialog);
await settled(sheet);
dialog.showModal();
}