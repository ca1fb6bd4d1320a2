import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The script of each kind of process. */
export const SCRIPTS = ["cli.js", "context-worker.js", "engine.js", "extension.cjs"];

/** Runs first in each process. Sockets with a path, such as the engine's, still work. */
function cutOff(script, log) {
  const [fs, net, dns, dgram] = ["fs", "net", "dns", "dgram"].map((name) => process.getBuiltinModule(name));
  const note = (event) => fs.appendFileSync(log, `${JSON.stringify({ script, ...event })}\n`);
  const refuse = (target) => {
    note({ target: String(target) });
    throw Object.assign(new Error("The network is cut off."), { code: "ENETUNREACH" });
  };
  const { connect } = net.Socket.prototype;
  net.Socket.prototype.connect = function (...args) {
    const [first] = args.flat();
    if (first.path || (typeof first === "string" && isNaN(first))) return connect.apply(this, args);
    return refuse(first.port ?? first);
  };
  for (const api of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    for (const name of Object.keys(api)) if (/^(lookup|resolve|reverse)/.test(name)) api[name] = refuse;
  }
  dgram.Socket.prototype.send = dgram.Socket.prototype.connect = refuse;
  process.getBuiltinModule("module").syncBuiltinESMExports();
  note({});
}

/**
 * Makes the network fail in every process that runs from `dist`, and notes each attempt in `log`. The stub goes into
 * the scripts, since Galerne passes no NODE_OPTIONS on to its processes.
 */
export function cutNetwork(dist, log) {
  for (const script of SCRIPTS) {
    const stub = `(${cutOff})(${JSON.stringify(script)}, ${JSON.stringify(log)});\n`;
    const path = join(dist, script);
    writeFileSync(
      path,
      readFileSync(path, "utf8").replace(/^(#!.*\n)?("use strict";\n)?/, (head) => head + stub),
    );
  }
}

/** The scripts that have run with the stub, and what they tried to reach. */
export function networkUse(log) {
  const events = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return {
    scripts: [...new Set(events.map(({ script }) => script))].sort(),
    attempts: [...new Set(events.flatMap(({ script, target }) => (target ? `${script} to ${target}` : [])))],
  };
}
