// Indexes the folders that it is given with the real worker, and queries the index meanwhile and afterwards.
import { resolve } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import prettyBytes from "pretty-bytes";
import { WorkspaceContext } from "../../extension/context/workspace-context.ts";
import { describeMachine } from "../machine.ts";
import { Timings, Typist, sampleFiles } from "./typist.ts";

const ROUNDS_AFTER = 200;

const roots = process.argv.slice(2).map((folder) => resolve(folder));
if (roots.length === 0) throw new Error("Usage: npm run bench:index -- FOLDER...");
const samples = await sampleFiles(roots);

let files = 0;
const context = new WorkspaceContext(resolve("dist"), {
  onProgress: (progress) => (files = progress?.total ?? files),
  onNotice: (message) => console.error(message),
});
const typist = new Typist(context, samples);
const [during, after] = [new Timings(), new Timings()];
const stalls = monitorEventLoopDelay({ resolution: 1 });
stalls.enable();

const start = performance.now();
let indexingMs: number | undefined;
void context.setRoots(roots).then(() => (indexingMs = performance.now() - start));
// One stop a second, so that the queries take little of the time that is measured.
while (indexingMs === undefined) await typist.visit(during, 1000);
const indexed = await context.usage();
for (let round = 0; round < ROUNDS_AFTER; round++) await typist.visit(after, 0);
const { peakBytes } = (await context.usage())!;
context.dispose();

console.log(describeMachine());
console.log(
  `${files} files in ${(indexingMs / 1000).toFixed(1)} s, with ${indexed?.cpuSeconds.toFixed(1)} s of the worker's CPU time`,
);
console.log(
  `Worker's peak memory ${prettyBytes(peakBytes)}, longest stall of the caller's thread ${(stalls.max / 1e6).toFixed(1)} ms`,
);
console.table({ ...during.rows("while indexing"), ...after.rows("afterwards") });
