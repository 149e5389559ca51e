// What the kernel says of a process, read in the same way for every server.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";

/** IPv4, and TCP with the timestamps that Linux sends by default. */
const SEGMENT_HEADER_BYTES = 52;

const now = () => performance.now() / 1000;

/** Nanoseconds on a core, user and system together, by thread. /proc/PID/stat has the same only to 10 ms. */
function threadTimes(pid) {
  const times = new Map();
  for (const thread of readdirSync(`/proc/${pid}/task`)) {
    try {
      times.set(thread, parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8")));
    } catch (error) {
      if (error.code !== "ENOENT" && error.code !== "ESRCH") throw error;
    }
  }
  return times;
}

/** Returns a function that gives the share of a core that the process has used since. */
export function startCpuMeter(pid) {
  const [before, since] = [threadTimes(pid), now()];
  return () => {
    const nanoseconds = [...threadTimes(pid)].reduce(
      (sum, [thread, time]) => sum + time - (before.get(thread) ?? 0),
      0,
    );
    return nanoseconds / 1e9 / (now() - since);
  };
}

export function residentKib(pid) {
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1]);
}

/** By connection, all that the server on `port` has sent: WebSocket frames, and the headers of every segment, bare ACKs too. */
function wireBytes(port) {
  const options = { encoding: "utf8", maxBuffer: 64 << 20 };
  const lines = execFileSync("ss", ["-tinHO", "state", "established", `sport = :${port}`], options)
    .trim()
    .split("\n");
  const counter = (line, name) => Number(line.match(new RegExp(` ${name}:(\\d+)`))?.[1] ?? 0);
  const total = (line) => counter(line, "bytes_sent") + counter(line, "segs_out") * SEGMENT_HEADER_BYTES;
  return new Map(lines.map((line) => [line.split(/\s+/)[3], total(line)]));
}

/** Returns a function that gives the bytes a second that the server has put on the wire since. */
export function startWireMeter(port) {
  const [before, since] = [wireBytes(port), now()];
  return () =>
    [...wireBytes(port)].reduce((sum, [peer, bytes]) => sum + bytes - (before.get(peer) ?? bytes), 0) /
    (now() - since);
}
