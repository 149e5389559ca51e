// Starts `lossy-link`: two network namespaces, which reach nothing but each other, and real packets lost between them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(new URL("lossy-link", import.meta.url));
/** A link stops by itself this long after its measurement should have ended. */
const SPARE_SECONDS = 90;

let links = 0;

/** Each end has its `host`, and the command that runs a program `inside` it. */
export async function startLink({ rtt = 100, jitter = 10, loss = 0, burst = 0 }, seconds) {
  if (process.getuid() !== 0) throw new Error("a lossy link needs root, python3 and iproute2");
  const name = `w${process.pid.toString(36)}-${(++links).toString(36)}`;
  const settings = { rtt, jitter, loss, burst, name, seed: links, seconds: seconds + SPARE_SECONDS };
  const flags = Object.entries(settings).flatMap(([flag, value]) => [`--${flag}`, `${value}`]);
  const link = spawn(PROGRAM, flags, { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(link, "close");
  process.once("exit", () => link.kill());
  await Promise.race([
    once(createInterface(link.stdout), "line"),
    ended.then(() => Promise.reject(new Error("the lossy link did not start"))),
  ]);
  const end = (side, host) => ({ host, inside: ["ip", "netns", "exec", `${name}-${side}`] });
  return {
    relay: end("relay", "10.77.0.1"),
    page: end("page", "10.77.0.2"),
    stop: () => (link.kill(), ended),
  };
}
