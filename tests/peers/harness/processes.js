// Starts programs on their cores, and sees to it that none outlives the benchmark.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** Nothing that a child is asked for takes this long, beyond the time that it is told to take. */
const PATIENCE_SECONDS = 90;
const KEPT_ERROR_CHARACTERS = 2000;

const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));

/** Of the cores that this process may use, the first for the load and the last for the servers. */
export const cores = (() => {
  const allowed = readFileSync("/proc/self/status", "utf8")
    .match(/Cpus_allowed_list:(.*)/)[1]
    .match(/\d+/g);
  return { load: allowed[0], server: allowed.at(-1), either: `${allowed[0]},${allowed.at(-1)}` };
})();

/** Keeps the benchmark's own work off the servers' core. */
export function pinSelf() {
  if (cores.load === cores.server)
    throw new Error("the benchmark needs two cores: one for the server, one for the load");
  execFileSync("taskset", ["--all-tasks", "--pid", "--cpu-list", cores.load, String(process.pid)], {
    stdio: "ignore",
  });
}

export class Child {
  errors = "";

  /** Starts one of this folder's Node programs, which answers by way of child.js. */
  static async node(core, file, inside = []) {
    const child = new Child(core, process.execPath, [fileURLToPath(new URL(`../${file}`, import.meta.url))], {
      channels: ["ipc"],
      inside,
    });
    await child.awaitAlive(once(child.process, "message"));
    return child;
  }

  /** `inside` is a command that runs the program in a network namespace. */
  constructor(core, program, args, { channels = [], inside = [] } = {}) {
    // Each command becomes the next, so the process id is the program's. A host's own settings are left out.
    this.process = spawn("taskset", ["--cpu-list", core, ...inside, program, ...args], {
      stdio: ["ignore", "pipe", "pipe", ...channels],
      serialization: "advanced",
      env: { PATH: process.env.PATH, NODE_ENV: "production" },
    });
    this.name = [program, ...args].join(" ");
    this.pid = this.process.pid;
    this.lines = createInterface(this.process.stdout);
    this.ended = once(this.process, "close").finally(() => running.delete(this.process));
    this.process.stderr.on(
      "data",
      (text) => (this.errors = (this.errors + text).slice(-KEPT_ERROR_CHARACTERS)),
    );
    running.add(this.process);
  }

  /** Waits for `promise`, but fails with the child's own words if it ends or hangs first. */
  async awaitAlive(promise, seconds = 0) {
    const timeout = once(AbortSignal.timeout(Math.ceil(seconds + PATIENCE_SECONDS) * 1000), "abort");
    const fail = (what) => Promise.reject(new Error(`${this.name} ${what}\n${this.errors}`.trim()));
    return Promise.race([
      promise,
      this.ended.then(() => fail("ended early")),
      timeout.then(() => fail("hangs")),
    ]);
  }

  async firstLine(seconds) {
    return (await this.awaitAlive(once(this.lines, "line"), seconds))[0];
  }

  async ask(question, details, seconds) {
    this.process.send({ question, details }, () => {});
    return (await this.awaitAlive(once(this.process, "message"), seconds))[0].answer;
  }

  async stop() {
    this.process.kill("SIGKILL");
    await this.ended;
  }
}
