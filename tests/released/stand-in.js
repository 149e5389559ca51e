// Stands in for the released relay: it serves the released site, and replays what that relay sent one player.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import http from "node:http";
import path from "node:path";
import { readFrozen, releasedSite } from "./frozen.js";

/** RFC 6455 has a server prove that it speaks WebSocket by hashing the client's key with this. */
const WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

function accept(request, socket) {
  const key = request.headers["sec-websocket-key"];
  const proof = createHash("sha1").update(`${key}${WEBSOCKET_GUID}`).digest("base64");
  socket.write("HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: websocket\r\n");
  socket.write(`sec-websocket-accept: ${proof}\r\n\r\n`);
}

export async function startStandIn({ port }) {
  const { headers, frames, close } = readFrozen("session.json");
  // A relay's own site names it by a relative address.
  const site = releasedSite("./");
  const goodbyes = [];

  const server = http.createServer(async (request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.slice(1) || "index.html";
    const body = await readFile(path.join(site, name)).catch(() => null);
    if (body) response.writeHead(200, headers[name] ?? headers[path.extname(name)]).end(body);
    else response.writeHead(404).end();
  });

  server.on("upgrade", (request, socket) => {
    accept(request, socket);
    const timers = [];
    // The recording is timed from the page's hello. Whatever the page sends after that goes unheard.
    socket.once("data", () => {
      for (const [ms, hex] of frames) timers.push(setTimeout(() => socket.write(hex, "hex"), ms));
    });
    const silence = () => timers.forEach(clearTimeout);
    socket.on("error", silence).on("close", silence);
    goodbyes.push(() => {
      silence();
      socket.end(close, "hex");
    });
  });

  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${port}/`,
    /** Closes each socket as the released relay did when it was told to stop, and frees the port. */
    async stop() {
      server.close().closeAllConnections();
      for (const goodbye of goodbyes.splice(0)) goodbye();
    },
  };
}
