import { h, iconButton, settled, stylesheet } from "./dom.js";
export async function addPanel({ stage, canvas }, className, title, close, content) {
const backToGame = () => canvas.focus({ preventScroll: true });
const closer = iconButton(stage.lang === "ja" ? "閉じる" : "Close", "M7 7l10 10M17 7L7 17", () => {
backToGame();
close();
});
const header = h("header", "", h("h2", "", title), closer);
const element = h("section", { className: `hud panel ${className}`, hidden: true, ariaLabel: title }, header, ...content);
element.onclick = (event) => event.detail && setTimeout(backToGame);
const sheet = stylesheet("panel.css");
stage.append(sheet, element);
await settled(sheet);
return element;
}