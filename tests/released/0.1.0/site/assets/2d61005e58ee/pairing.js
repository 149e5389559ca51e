import { every } from "./dom.js";
import { getJson } from "./site.js";
const LOOK_AGAIN_MS = 3000;
const numberOf = ( room) => Number(room.slice("public-".length));
export function pairUp({ game, relay, stage, session, signal }, ownRoom, moveTo) {
const isWaiting = () => {
const stats = session()?.stats();
const isIdle = !stats?.position && stage.matches(".playing:not(:has(.over))");
return stats?.connection === "online" && stats.players === 1 && isIdle && !document.hidden;
};
every(signal, LOOK_AGAIN_MS, async () => {
if (!relay || !isWaiting()) return;
const { rooms } = await getJson("api/rooms", relay).catch(() => ({}));
const found = rooms?.find((it) => it.game === game && it.inviting && it.players && numberOf(it.room) < numberOf(ownRoom()));
if (found && isWaiting()) moveTo(found.room);
});
}