// Surveys what a relay keeps in Redis, which relays of two releases share during a rolling upgrade.

import net from "node:net";
import { text } from "node:stream/consumers";
import { connection, eventually } from "../../browser/arcade.js";
import { freePort, startRedis, startRelay } from "../../browser/harness.js";
import { sampleData, shape } from "./samples.js";

const DUMP = `
  local readers = {
    string = { "GET" },
    set = { "SMEMBERS" },
    hash = { "HGETALL" },
    zset = { "ZRANGE", 0, -1, "WITHSCORES" },
  }
  local dump = {}
  for _, key in ipairs(redis.call("KEYS", "*")) do
    local kind = redis.call("TYPE", key).ok
    local reader = readers[kind]
    table.insert(dump, { key = key, type = kind, value = redis.call(reader[1], key, unpack(reader, 2)) })
  end
  return cjson.encode(dump)`;

/** Sends one command, and returns the text of its answer. */
async function ask(port, ...words) {
  const socket = net.connect({ port, host: "127.0.0.1", signal: AbortSignal.timeout(60_000) });
  const encoded = words.map((word) => `$${Buffer.byteLength(word)}\r\n${word}\r\n`);
  socket.write(`*${words.length}\r\n${encoded.join("")}QUIT\r\n`);
  const [head, body] = (await text(socket)).split("\r\n");
  if (head.startsWith("-")) throw new Error(`Redis refused ${words[0]}: ${head}`);
  return body;
}

/** Redis lists a hash or a sorted set as names and values by turns. */
const pairs = (list) => list.flatMap((name, at) => (at % 2 === 0 ? [[name, list[at + 1]]] : []));

export async function startOnRedis(t, redis, args = []) {
  const port = await freePort();
  const joining = ["--redis", `redis://127.0.0.1:${redis}`, "--public-url", `http://127.0.0.1:${port}`];
  const relay = await startRelay({ port, args: [...joining, ...args] });
  t.after(relay.kill);
  return relay;
}

/** Returns every key of a relay that has rankings, a world, and two players in a quick match. */
export async function dumpBusyRedis(t, arcade) {
  const redis = await startRedis(t);
  const relay = await startOnRedis(t, redis, ["--data", sampleData()]);
  // A key that counts quick matches soon expires, so each key is kept as it was last seen.
  const seen = new Map();
  const look = async () => {
    for (const entry of JSON.parse(await ask(redis, "EVAL", DUMP, "0"))) seen.set(entry.key, entry);
    return JSON.stringify([...seen.values()]);
  };
  for (const [index, name] of ["Ann", "Bob"].entries()) {
    await connection(await arcade.open({ game: "sumo", name }, { site: relay.url }), "online");
    // A relay's status lists each room as numbers, of which the first counts its players.
    await eventually(async () => (await look()).includes(`:[${index + 1},`), `${name} to be in Redis`);
  }
  await eventually(async () => /top sumo/.test(await look()), "the rankings to be in Redis");
  return [...seen].sort().map(([key, { type, value }]) => ({ key, type, value }));
}

/** Fills a Redis from a dump. The relay that wrote it seems to be alive for longer than a test takes. */
export async function restore(port, dump) {
  for (const { key, type, value } of dump) {
    if (type === "string") await ask(port, "SET", key, value, "EX", "600");
    if (type === "set") await ask(port, "SADD", key, ...value);
    if (type === "hash") await ask(port, "HSET", key, ...value);
    if (type === "zset") await ask(port, "ZADD", key, ...pairs(value).flatMap((pair) => pair.reverse()));
  }
}

/** Takes out what differs from run to run: addresses, random ids, and the numbers of public rooms. */
function steady(name) {
  return name
    .replace(/\b[0-9a-f]{8} (?=http)/, "NUMBER ")
    .replace(/http:\S+/, "URL")
    .replace(/(?<=(data|worlds) )[0-9a-f]{32}/, "FOLDER")
    .replace(/public-\d+/, "public-N");
}

export async function surveyRedis(t, arcade) {
  const facts = (await dumpBusyRedis(t, arcade)).flatMap(({ key, type, value }) => {
    const found = [`${key} is a ${type}`];
    if (key.includes(":bulletin:")) found.push(...shape(`${key} `, JSON.parse(value)));
    if (type === "hash") {
      found.push(...pairs(value).flatMap(([field, json]) => shape(`${key} ${field} `, JSON.parse(json))));
    }
    return found;
  });
  return facts.map(steady);
}
