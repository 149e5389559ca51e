/** @import { Context } from "./types.js" */
import { every } from "./dom.js";
import { getJson } from "./site.js";

const LOOK_AGAIN_MS = 3000;

const numberOf = (/** @type {string} */ room) => Number(room.slice("public-".length));

/**
 * Two people can come to wait in different public rooms, when their opponents leave. The one in the later room moves.
 * @param {Context} context @param {() => string} ownRoom @param {(room: string) => void} moveTo
 */
export function pairUp({ game, relay, stage, session, signal }, ownRoom, moveTo) {
  const isWaiting = () => {
    const stats = session()?.stats();
    const isIdle = !stats?.position && stage.matches(".playing:not(:has(.over))");
    return stats?.connection === "online" && stats.players === 1 && isIdle && !document.hidden;
  };
  every(signal, LOOK_AGAIN_MS, async () => {
    if (!relay || !isWaiting()) return;
    /** @type {{ rooms?: { game: string, room: string, inviting: boolean, players: number }[] }} */
    const { rooms } = await getJson("api/rooms", relay).catch(() => ({}));
    const found = rooms?.find((it) => it.game === game && it.inviting && it.players && numberOf(it.room) < numberOf(ownRoom()));
    if (found && isWaiting()) moveTo(found.room);
  });
}
