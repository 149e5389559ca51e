import WebSocket from "ws";

/** Over all of this process's sockets. Bytes are WebSocket payload. */
export const totals = { open: 0, downBytes: 0, downMessages: 0, upBytes: 0, upMessages: 0, closeReason: "" };

export class CountingSocket extends WebSocket {
  constructor(url) {
    super(url, { perMessageDeflate: false });
    this.on("open", () => totals.open++);
    this.on("close", (code, reason) => {
      totals.open--;
      totals.closeReason ||= `${code} ${reason}`.trim();
    });
    this.on("message", (data) => {
      totals.downBytes += data.byteLength;
      totals.downMessages++;
    });
  }

  send(data) {
    totals.upBytes += data.byteLength;
    totals.upMessages++;
    super.send(data);
  }
}

// Colyseus's SDK takes the global as it loads, so it must be imported later, with import().
globalThis.WebSocket = CountingSocket;
