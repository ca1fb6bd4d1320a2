// Measures Galerne's share of the extension host's main thread for each keystroke. VS Code's own extensions run there
// too, and do far more, so the thread is sampled and only stacks that pass through Galerne count.
import { readFileSync } from "node:fs";
import { Session } from "node:inspector/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { accepted, activateOnCpu, execute, extension, openAt, write } from "./actions.ts";

const TYPED = "const total = items.length + options.limit;\nreturn format(total, true);\n".repeat(2);
const KEY_MS = 200;
const SAMPLE_MICROSECONDS = 250;

/** The profile's nodes that are Galerne's or were called from it, each with the innermost of Galerne's functions. */
function galerneNodes({ nodes }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const ours = ({ id, callFrame, children = [] }, owner) => {
    if (callFrame.url.endsWith("dist/extension.cjs")) owner = callFrame.functionName || owner || "a callback";
    return [...(owner ? [[id, owner]] : []), ...children.flatMap((child) => ours(byId.get(child), owner))];
  };
  return new Map(ours(nodes[0]));
}

/** Galerne's time from each key to the next, sorted, and the functions that take the most. */
async function busyMs(text) {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.setSamplingInterval", { interval: SAMPLE_MICROSECONDS });
  await session.post("Profiler.start");
  const keys = [];
  for (const key of text) {
    keys.push({ at: Number(process.hrtime.bigint() / 1000n), ms: 0 });
    await execute("type", { text: key });
    await setTimeout(KEY_MS);
  }
  const { profile } = await session.post("Profiler.stop");
  session.disconnect();

  const ours = galerneNodes(profile);
  const byFunction = new Map();
  let clock = profile.startTime;
  profile.samples.forEach((node, index) => {
    clock += profile.timeDeltas[index];
    const key = ours.has(node) && keys.findLast(({ at }) => at <= clock);
    if (!key) return;
    const ms = profile.timeDeltas[index] / 1000;
    key.ms += ms;
    byFunction.set(ours.get(node), (byFunction.get(ours.get(node)) ?? 0) + ms / keys.length);
  });
  if (!keys.some(({ ms }) => ms > 0)) throw new Error("No sample was in Galerne, so nothing was measured");
  const costliest = [...byFunction].sort((a, b) => b[1] - a[1]).slice(0, 8);
  return { samples: keys.map(({ ms }) => ms).sort((a, b) => a - b), costliest };
}

async function measure(title, marked, name, text) {
  await openAt(marked, `one/${name}`);
  await setTimeout(10_000);
  const { samples, costliest } = await busyMs(text);
  const cells = [0.5, 0.95, 0.999].map((share) => samples[Math.floor(share * samples.length)].toFixed(1));
  const functions = costliest.map(([name, ms]) => `${name} ${ms.toFixed(2)}`).join(", ");
  console.log(`| ${[title, samples.length, ...cells, functions].join(" | ")} |`);
}

export async function run() {
  await activateOnCpu();
  await accepted(await openAt("def square(x):\n    ret‸", "one/warm.py"));

  const real = readFileSync(join(extension().extensionPath, "node_modules/typescript/lib/typescript.js"), "utf8");
  const long = real.split("\n").slice(60_000, 70_000).toSpliced(5000, 0, "‸").join("\n");
  console.log("| File | Keys | p50 ms | p95 ms | Most ms | Mean ms by function |");
  await measure("10,000 lines of JavaScript", long, "long.js", TYPED);
  await measure("The same as plain text", long, "long.txt", TYPED);
  write("one/binary.js", readFileSync(process.execPath).subarray(0, 5e6));
  await measure(
    "5 MB in one line",
    `${real.replaceAll(/\s+/g, " ").slice(0, 5e6)}‸`,
    "line.txt",
    "a.b(c, d); e.f(g, h);",
  );
}
