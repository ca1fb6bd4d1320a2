// Measures how long the extension host's main thread is busy for each keystroke, with Galerne off and on.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { accepted, activateOnCpu, configure, execute, extension, openAt, write } from "./actions.ts";

const TYPED = "const total = items.length + options.limit;\nreturn format(total, true);\n".repeat(2);

/** The busy time from each key to the next, sorted. It includes VS Code's own share and this script's. */
async function busyMs(text) {
  const samples = [];
  for (const key of text) {
    const before = performance.eventLoopUtilization();
    await execute("type", { text: key });
    await setTimeout(200);
    samples.push(performance.eventLoopUtilization(before).active);
  }
  return samples.sort((a, b) => a - b);
}

async function measure(title, marked, name, text) {
  for (const enabled of [false, true]) {
    await configure("galerne.enabled", enabled);
    await openAt(marked, `one/${enabled}-${name}`);
    await setTimeout(3000);
    const delay = monitorEventLoopDelay({ resolution: 20 });
    delay.enable();
    const samples = await busyMs(text);
    const [p50, p95] = [0.5, 0.95].map((share) => samples[Math.floor(share * samples.length)].toFixed(1));
    const stall = Math.max(0, delay.max / 1e6 - 20).toFixed(0);
    console.log(`| ${title} | ${enabled ? "on" : "off"} | ${samples.length} | ${p50} | ${p95} | ${stall} |`);
    delay.disable();
  }
}

export async function run() {
  await activateOnCpu();
  await configure("editor.quickSuggestions", { other: "off" });
  await configure("editor.suggestOnTriggerCharacters", false);
  await configure("editor.parameterHints.enabled", false);
  await accepted(await openAt("def square(x):\n    ret‸", "one/warm.py"));

  const real = readFileSync(join(extension().extensionPath, "node_modules/typescript/lib/typescript.js"), "utf8");
  const lines = real.split("\n").slice(60_000, 70_000);
  console.log("| File | Galerne | Keys | p50 ms | p95 ms | Longest stall ms |");
  await measure("10,000 lines", lines.toSpliced(5000, 0, "‸").join("\n"), "long.js", TYPED);
  write("one/binary.js", readFileSync(process.execPath).subarray(0, 5e6));
  await measure(
    "5 MB in one line",
    `${real.slice(0, 5e6).replaceAll(/\s+/g, " ").padEnd(5e6, "a,")}‸`,
    "min.txt",
    "a.b(c, d);",
  );
}
