// Runs the hosting guide's examples on loopback, under a certificate for games.example.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import https from "node:https";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { eventually } from "./arcade.js";
import { findProgram, scratchFolder } from "./harness.js";

export const folder = scratchFolder();
export const [cert, key] = ["cert.pem", "key.pem"].map((name) => path.join(folder, name));
execFileSync(
  "openssl",
  [
    "req",
    "-x509",
    "-newkey",
    "ec",
    "-pkeyopt",
    "ec_paramgen_curve:P-256",
    "-nodes",
    "-subj",
    "/CN=games.example",
    "-addext",
    "subjectAltName=DNS:games.example,IP:127.0.0.1",
    "-addext",
    "basicConstraints=CA:false",
    "-out",
    cert,
    "-keyout",
    key,
  ],
  { stdio: "pipe" },
);

export const example = (name) => fileURLToPath(new URL(`../../examples/hosting/${name}`, import.meta.url));

/** Asks from another loopback address than the proxy's own, which the relay trusts. */
export async function status(address, headers = {}) {
  const { host, port, pathname } = new URL(address);
  const request = https.get({
    host: "127.0.0.1",
    localAddress: "127.0.0.2",
    port,
    path: pathname,
    ca: readFileSync(cert),
    headers: { host, ...headers },
  });
  return (await once(request, "response"))[0].resume().statusCode;
}

/** The example, with this test's ports and files in place of the host's. */
export function adapt(name, changes) {
  return changes.reduce(
    (text, [from, to]) => (assert.ok(text.includes(from), from), text.replaceAll(from, to)),
    readFileSync(example(name), "utf8"),
  );
}

/** nginx's arguments, for its example with these changes. */
export function nginxOn(address, changes = []) {
  const home = scratchFolder();
  const server = adapt("nginx.conf", [
    ["443", address],
    ["/etc/ssl/games.example/fullchain.pem", cert],
    ["/etc/ssl/games.example/privkey.pem", key],
    ...changes,
  ]);
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((kind) => `${kind}_temp_path ${home};`)
    .join("");
  writeFileSync(
    path.join(home, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid;\n${adapt("nginx-main.conf", [])}\nhttp { access_log off; ${scratch}\n${server} }`,
  );
  return ["-p", home, "-c", "nginx.conf", "-e", "stderr"];
}

/** Caddy's arguments, for an example with these changes. */
export function caddyOn(port, name, changes) {
  const site = adapt(name, [
    ["games.example {", `games.example:${port} {\nbind 127.0.0.1\ntls ${cert} ${key}`],
    ...changes,
  ]);
  writeFileSync(path.join(folder, "Caddyfile"), `{\nadmin off\nauto_https off\n}\n${site}`);
  return ["run", "--config", path.join(folder, "Caddyfile")];
}

export async function runProxy(t, name, port, args) {
  const env = { ...process.env, XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder };
  const proxy = spawn(findProgram(name), args, { env, stdio: "ignore" });
  const closed = once(proxy, "close");
  t.after(() => (proxy.kill("SIGKILL"), closed));
  await eventually(() => fetch(`http://127.0.0.1:${port}`).catch(() => null), name);
}
