// Surveys the command line.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { binary, scratchFolder } from "../../browser/harness.js";
import { sampleData, shape, testFile } from "./samples.js";

/** Only ends a command that would otherwise hang. */
const PATIENCE_MS = 60_000;

/** A value in TOML for each key of the settings file. Nothing is opened or contacted with them. */
const SETTINGS = {
  listen: `"127.0.0.1:8080"`,
  data: `"kept"`,
  courses: `"tracks"`,
  games: `["sumo"]`,
  title: `"Arcade"`,
  public_url: `"https://games.example/"`,
  prefix: `"/games/"`,
  max_rooms: "1",
  max_clients: "1",
  max_clients_per_address: "1",
  allowed_origins: `["https://blog.example"]`,
  trusted_proxies: `["10.0.0.0/8"]`,
  tls_cert: `"cert.pem"`,
  tls_key: `"key.pem"`,
  redis: `"redis://redis.example:6379"`,
  drain_seconds: "1",
};

const run = (args, cwd) => execFileSync(binary(), args, { cwd, encoding: "utf8", timeout: PATIENCE_MS });

/** Reads the short help of a command and of those under it. A flag's entry may be wrapped. */
function flagsOf(command) {
  const help = run([...command, "-h"]);
  const name = ["warpback", ...command].join(" ");
  const facts = [name];
  for (const wrapped of help.split(/^(?= {2,6}(?:-\w, )?--)/m).slice(1)) {
    const entry = wrapped.replace(/\s+/g, " ");
    const [, short, long, value] = entry.match(/(?:(-\w), )?(--[\w-]+)( <)?/);
    const flag = `${name} ${long}${value ? " VALUE" : ""}`;
    const variable = entry.match(/\[env: (\w+)/)?.[1];
    const choices = entry.match(/\[possible values: (.+?)\]/)?.[1].split(", ") ?? [];
    facts.push(flag, ...choices.map((choice) => `${flag} may be ${choice}`));
    if (short) facts.push(`${flag} is also ${short}`);
    if (variable) facts.push(`${flag} is also ${variable}`);
  }
  const listed = help.match(/^Commands:\n(.+?)\n\n/ms)?.[1].match(/(?<=^ {2})\w\S*/gm) ?? [];
  const inner = listed.filter((word) => word !== "help");
  return [...facts, ...inner.flatMap((word) => flagsOf([...command, word]))];
}

export const surveyFlags = () => flagsOf([]);

/** A key counts if its value is accepted and a fraction is not, which shows that the key is really read. */
export function surveySettings() {
  const data = sampleData();
  const file = path.join(data, "warpback.toml");
  const accepts = (key, value) => {
    writeFileSync(file, `${key} = ${value}\n`);
    const args = ["rankings", "list", "--data", data, "--config", file];
    return spawnSync(binary(), args, { timeout: PATIENCE_MS }).status === 0;
  };
  const read = Object.entries(SETTINGS).filter(([key, value]) => accepts(key, value) && !accepts(key, "0.5"));
  return read.map(([key, value]) => `${key} = ${value}`);
}

export async function surveyJson(t) {
  const cwd = scratchFolder();
  const data = ["--data", sampleData()];
  const relay = spawn(binary(), ["serve", "--listen", "127.0.0.1:0", "--json"], { cwd });
  t.after(() => relay.kill());
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const [line] = await once(createInterface(relay.stdout), "line", { signal });
  const served = JSON.parse(line);

  const commands = {
    export: ["site", "--games", "sumo", "--relay", served.url],
    sim: ["sumo", "--seconds", "2"],
    load: [served.url, "sumo", "--clients", "2", "--seconds", "1"],
    "worlds list": data,
    "worlds export": ["castle", "castle.world", ...data],
    "worlds import": ["castle.world", "--name", "copy", "--new-key", ...data],
    "worlds delete": ["copy", ...data],
    "rankings list": ["race", ...data],
    "rankings remove": ["sumo", "Ann", ...data],
    backup: ["backup", ...data],
    course: [testFile("course/files/bean.png")],
    new: ["my-game", "--kit", "https://git.example/warpback"],
  };
  const reports = Object.entries(commands).flatMap(([name, args]) =>
    shape(name, JSON.parse(run([...name.split(" "), ...args, "--json"], cwd))),
  );
  return [...shape("serve", served), ...reports];
}
