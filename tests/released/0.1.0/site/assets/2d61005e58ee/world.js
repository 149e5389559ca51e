import { openOfflineWorld } from "./offline-world.js";
import { record } from "./storage.js";
const TEXT = {
en: {
tool: "This world (O)",
made: "You made this world. Its owner's key is under O, the globe.",
locked: "The owner has made this world read-only.",
unlocked: "Everyone may build here again.",
unsaved: "The relay cannot save this world just now. What you build is lost if it stops before it can.",
saved: "This world is being saved again, and nothing was lost.",
refused: "This browser will not store the world, so it lasts only until you leave the page.",
no_more_worlds: "This relay has no room for another world. Visit one that exists, or leave the room name empty.",
away: "This world is away: the server that keeps it cannot be reached. Nothing in it is lost. Try again soon.",
bad_world: "This world cannot be opened, and was left as it is. It may be damaged or from a newer release, or the disk may be full.",
},
ja: {
tool: "このワールド (O)",
made: "ワールドを作りました。オーナーキーは地球のボタン (O) にあります。",
locked: "オーナーがこのワールドを閲覧専用にしました。",
unlocked: "だれでも建築できるようになりました。",
unsaved: "リレーがいまワールドを保存できません。このまま止まると、作ったものは消えます。",
saved: "ワールドの保存が再開しました。失われたものはありません。",
refused: "このブラウザには保存できないため、ページを離れるとワールドは消えます。",
no_more_worlds: "このリレーにはこれ以上ワールドを作れません。既存のルーム名を入れるか、空欄にしてください。",
away: "このワールドを保管しているサーバーに、いまつながりません。データは残っています。しばらくしてからお試しください。",
bad_world: "ワールドを開けません（データはそのままです）。壊れているか、新しい版のものか、ディスクがいっぱいかもしれません。",
},
};
export function createWorld({ context: { game, relay, stage }, room, note, taken }) {
const text = TEXT[stage.lang === "ja" ? "ja" : "en"];
const name = room?.normalize("NFKC").toLowerCase() ?? "";
const keysOf = ( name) => record("key", JSON.stringify([relay, game, name]));
const keys = keysOf(name);
let cleanName = name;
let offline = null;
let opened = 0;
const world = {
text,
keys,
access: null,
async open(online, playing) {
const turn = ++opened;
const refused = () => turn === opened && playing && note(text.refused);
offline = world.access = null;
if (online) return { key: keys.read().key || null };
const found = await openOfflineWorld(game, name, playing, { refused, taken: () => turn === opened && taken() });
if (turn === opened) offline = found;
return { parts: found.parts };
},
hear(notice) {
if (notice.type === "welcome") cleanName = notice.room;
if (notice.type === "save") offline?.save(notice.parts);
if (notice.type !== "access" || offline) return;
if (notice.new_key) {
for (const kept of [keys, keysOf(cleanName)]) kept.write({ key: notice.new_key });
note(text.made);
} else if (notice.locked !== !!world.access?.locked && !notice.owner) note(notice.locked ? text.locked : text.unlocked);
if (notice.unsaved !== !!world.access?.unsaved) note(notice.unsaved ? text.unsaved : text.saved);
world.access = notice;
},
};
return world;
}