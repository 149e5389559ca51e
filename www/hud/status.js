/** @import { Context } from "../types.js" */
/** @import { Connection } from "../wasm.js" */
import { h, setText } from "../dom.js";

/**
 * The badge with the connection's state, the room's name and any simulated lag.
 * @param {Context} context
 */
export function createStatus({ text, net, hud }) {
  const [state, room, lag] = [h("span", { role: "status" }), h("bdi", ""), h("span", "lag")];
  return {
    element: h("div", "badge", state, room, lag),
    /** @param {Connection} connection */
    show(connection) {
      const isWatching = connection === "online" && !hud().isPlaying;
      setText(state, hud().isPreview ? text.preview : isWatching ? text.watching : text[connection]);
      setText(room, connection === "offline" ? "" : hud().room);
      setText(lag, net.delay || net.jitter ? `+${net.delay}${net.jitter ? `±${net.jitter}` : ""} ms` : "");
    },
  };
}
