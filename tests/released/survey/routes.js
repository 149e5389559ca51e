// Surveys what a relay answers over HTTP.

import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import path from "node:path";
import { connection, eventually, heard } from "../../browser/arcade.js";
import { scratchFolder, startRelay } from "../../browser/harness.js";
import { sampleData, shape, testFile } from "./samples.js";

const CODE = "k3x-9bq";
const ROUTES = [
  "/",
  "/warpback.js",
  "/site.json",
  "/ws",
  "/healthz",
  "/metrics",
  "/api/rooms",
  `/api/rooms/${CODE}`,
  "/api/rooms/k3x-9bb",
  "/api/rankings/sumo",
  "/api/rankings/race",
  "/api/rankings/race?level=427770789a9fac5a7e70a11fdafb94cf",
  "/api/rankings/voxel",
];

async function startWith(t, data) {
  const relay = await startRelay({ args: ["--data", data] });
  t.after(relay.stop);
  return { ...relay, get: (route) => fetch(new URL(route, relay.url)) };
}

export async function surveyRoutes(t, arcade) {
  const relay = await startWith(t, sampleData());
  for (const room of [{ room: "friends" }, { room: CODE, private: "" }]) {
    const page = await arcade.open({ game: "sumo", name: "Ann", ...room }, { site: relay.url });
    await connection(page, "online");
  }
  await eventually(async () => (await relay.rooms()).length > 0, "the room to be listed");
  await eventually(async () => (await relay.get(`/api/rooms/${CODE}`)).ok, "the code to be known");

  const facts = [];
  for (const route of ROUTES) {
    const response = await relay.get(route);
    const [type] = response.headers.get("content-type").split(";");
    const readers = response.headers.get("access-control-allow-origin");
    facts.push(`${route} answers ${response.status} in ${type}`, `${route} may be read from ${readers}`);
    if (type === "application/json") facts.push(...shape(`${route} `, await response.json()));
  }

  // A released page takes newer rules only under this ABI, and finds its game by name.
  const site = await (await relay.get("/site.json")).json();
  facts.push(`/site.json has the ABI ${site.abi}`);
  for (const game of site.games) {
    facts.push(...Object.keys(game).map((key) => `/site.json ${game.name}.${key}`));
  }
  facts.push(`/healthz says ${(await (await relay.get("/healthz")).text()).trim()}`);
  return facts;
}

export async function surveyMetrics(t, arcade) {
  const relay = await startWith(t, sampleData());
  // The count of drops has no sample until a socket is refused, as it is for a code that no room has.
  await heard(await arcade.open({ game: "sumo", name: "Ann", room: CODE }, { site: relay.url }), "error");
  const text = await eventually(async () => {
    const scraped = await (await relay.get("/metrics")).text();
    return scraped.includes("reason=") && scraped;
  }, "a drop to be counted");

  const types = text.match(/(?<=^# TYPE ).+/gm);
  const samples = [...text.matchAll(/^(\w+)(?:\{(.*)\})? /gm)].flatMap(([, name, labels = ""]) => {
    const kept = labels.match(/\w+="[^"]*"/g) ?? [];
    // A histogram's buckets may be tuned.
    return [name, ...kept.map((label) => `${name} has ${label.replace(/^le=.*/, "le")}`)];
  });
  return [...types, ...samples];
}

/** A course's rankings are stored under the hash of its source, so a host's files must import as they did. */
export async function surveyCourses(t) {
  const data = scratchFolder();
  for (const [name, file] of [
    ["Text.txt", "bean.txt"],
    ["Photo.jpg", "bean.jpg"],
    ["Hairpins.png", "hairpins.png"],
  ]) {
    cpSync(testFile(`course/files/${file}`), path.join(data, "courses", name));
  }
  const relay = await startWith(t, data);
  const { games } = await (await relay.get("/site.json")).json();
  const { level } = await (await relay.get("/api/rankings/race")).json();
  const facts = [`the first course's rankings are under ${level}`];
  for (const { name, source } of games.find((game) => game.name === "race").levels) {
    const bytes = Buffer.from(await (await relay.get(source)).arrayBuffer());
    // The last byte is the direction, and 0 is forwards.
    const id = createHash("sha256").update(bytes).update("\0").digest("hex").slice(0, 32);
    facts.push(`${name} has the id ${id}`);
  }
  return facts;
}
