import { newCode } from "./codes.js";
import { record } from "./storage.js";
const TEXT = {
en: {
tool: "Courses (C)",
refused: "Only the first player in this room can change its course.",
invite: "Invite friends with the link button before you start.",
bad_level: "The relay cannot take this course now. Race it offline, or try again later.",
},
ja: {
tool: "コース (C)",
refused: "コースを変えられるのは、このルームの最初のプレイヤーだけです。",
invite: "スタート前に、招待ボタンで友だちを呼びましょう。",
bad_level: "リレーはいまこのコースを受け付けられません。オフラインで走るか、あとでお試しください。",
},
};
const PLAIN = {
en: { tool: "Levels (C)", refused: "Only the first player in this room can change its level.", bad_level: "The relay cannot take this level now." },
ja: { tool: "ステージ (C)", refused: "ステージを変えられるのは、このルームの最初のプレイヤーだけです。", bad_level: "リレーはいまこのステージを受け付けられません。" },
};
export function createLevels({ context, config, entry, game, hud, run }) {
const { stage, about } = context;
const lang = stage.lang === "ja" ? "ja" : "en";
const text = { ...TEXT[lang], ...(!entry.importer && PLAIN[lang]) };
let chosen = config.level;
let isChoosing = false;
let isNewBest = false;
const stored = () => record("best", `${context.game}.${levels.current?.id}`);
stage.ondragover = (event) => !event.dataTransfer?.types.includes("Files");
stage.ondrop = (event) => {
levels.dropped = event.dataTransfer?.files[0] ?? null;
if (levels.dropped) hud().showPanel("levels", true);
return !levels.dropped;
};
const levels = {
text,
entry,
game,
current: null,
dropped: null,
isNamed: !!config.room && !/^public-\d+$/i.test(config.room),
play(level, online) {
if (online && !levels.isNamed) return config.moveTo(newCode(), level);
[chosen, isChoosing] = [level, online];
run(online);
},
take() {
const options = { level: chosen, chooses_level: isChoosing };
isChoosing = false;
return options;
},
hear(notice) {
if (notice.type === "level") {
levels.current = notice;
if (notice.refused) hud().note(text.refused);
else if (config.level) hud().note(text.invite);
config.level = null;
}
if (notice.type === "playing" || notice.type === "level") isNewBest = false;
if (notice.type === "time" && notice.time < (levels.best() || Infinity)) {
stored().write({ score: notice.time });
isNewBest = true;
}
},
best: () => stored().read().score,
bestLine() {
const label = isNewBest ? context.text.newBest : `${context.text.best} ·`;
return levels.best() ? `${label} ${about.time_label} ${levels.best().toFixed(2)}` : "";
},
};
return levels;
}