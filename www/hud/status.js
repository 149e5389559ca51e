/** @import { Context } from "../types.js" */
/** @import { Connection } from "../wasm.js" */
import { h, setText } from "../dom.js";

/**
 * The badge with the connection's state, the room's name and any simulated lag.
 * @param {Context} context
 */
export function createStatus({ text, net, hud }) {
  const [state, room, lag] = [h("span", { role: "status" }), h("bdi", ""), h("span", "lag")];
  const element = h("div", "badge", state, room, lag);
  return {
    element,
    /**
     * @param {Connection} connection
     * @param {boolean} isPoor
     */
    show(connection, isPoor) {
      const isWatching = connection === "online" && !hud().isPlaying;
      const usual = hud().isPreview ? text.preview : isWatching ? text.watching : text[connection];
      element.classList.toggle("poor", isPoor);
      setText(state, isPoor ? text.poorLink : usual);
      setText(room, connection === "offline" ? "" : hud().room);
      const delay = net.delay || net.jitter ? `+${net.delay}${net.jitter ? `±${net.jitter}` : ""} ms` : "";
      setText(lag, net.loss ? `${net.delay ? `+${net.delay} ms ` : ""}${net.loss}%` : delay);
    },
  };
}
