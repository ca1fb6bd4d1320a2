import { rm, statfs } from "node:fs/promises";
import { join } from "node:path";
import prettyBytes from "pretty-bytes";
import { writeSeededModel } from "../seeded/model.ts";
import { firstShare, signalAt, type Deadline } from "./deadline.ts";
import { isolated } from "./isolated.ts";
import { SIDES, type Side, type SideInput } from "./jobs/side.ts";
import type { Journal } from "./journal.ts";
import { sequenceBytes, weightBytes } from "./model-bytes.ts";
import { describeFigures, describeProfile } from "./print.ts";
import { figuresOf, type Figures, type ShapeReport } from "./report.ts";
import { SHAPES, type ShapeName } from "./shapes.ts";
import { ShortfallError } from "./shortfall.ts";
import { contextFor, endOf, planWorkloads } from "./workloads.ts";

/** Room beyond the weights, for the header on disk and for caches and buffers in memory. */
const MARGIN = 1.2;
/** llama.cpp must compute its way to a position, which takes minutes for 256K. */
const LLAMA_CPP_LONGEST = 32_768;

/** Writes one model file into `folder`, times each engine on it, and deletes it. */
export async function runShape(journal: Journal, name: ShapeName, folder: string, deadline: Deadline): Promise<void> {
  const { options, adapter, shapes } = journal.report;
  const model = SHAPES[name];
  const workloads = planWorkloads(options.workloads, options.prompt, options.depth, model.long);
  if (workloads.length === 0) return;
  const shape: ShapeReport = { name, model: model.config.name, weightBytes: weightBytes(model), sides: {} };
  shapes.push(shape);
  journal.note(`\n== ${name}: ${shape.model}, ${prettyBytes(shape.weightBytes)} of random weights`);

  const path = join(folder, `${name}.gguf`);
  try {
    const { bavail, bsize } = await statfs(folder);
    requireRoom("disk", shape.weightBytes, bavail * bsize);
    // A GPU refuses what it cannot hold, whereas a software adapter would take the machine's last memory.
    const inMemory = shape.weightBytes + sequenceBytes(model.config, contextFor(workloads));
    if (adapter?.software) requireRoom("memory", inMemory, process.availableMemory());
    await writeSeededModel(path, model, signalAt(deadline));

    const sides = SIDES.filter((side) => options.sides.includes(side));
    for (const [index, side] of sides.entries()) {
      const own = workloads.filter((workload) => side === "galerne" || endOf(workload) <= LLAMA_CPP_LONGEST);
      const input = { shape: name, path, workloads: own, deadline: firstShare(deadline, sides.length - index) };
      await runSide(journal, shape, side, input);
    }
  } catch (error) {
    journal.leaveOut(name, error);
  } finally {
    await rm(path, { force: true });
  }
}

async function runSide(journal: Journal, shape: ShapeReport, side: Side, input: SideInput): Promise<void> {
  const workloads: Record<string, Figures> = {};
  try {
    for await (const event of isolated(side, input, input.deadline)) {
      if (event.kind === "loaded") {
        shape.sides[side] = { device: event.device, loadMs: event.loadMs, workloads };
        journal.note(`${side} on ${event.device}, loaded in ${(event.loadMs / 1000).toFixed(1)} s`);
        if (event.partlyOnCpu) {
          // To be expected of a software adapter, whose bindings are too small for a real model's head.
          const cause = journal.report.adapter?.software ? "adapter" : "failure";
          const what = `${shape.name} on ${side} without the CPU's help`;
          journal.leaveOut(what, new ShortfallError({ cause, message: event.partlyOnCpu }));
        }
      } else if (event.kind === "timed") {
        const figures = figuresOf(journal.report, shape.name, event.workload, event.timing);
        workloads[figures.name] = figures;
        journal.note(describeFigures(figures));
      } else {
        workloads[event.workload.name]!.profile = event.profile;
        journal.note(describeProfile(journal.report, event.profile));
      }
    }
  } catch (error) {
    const missing = input.workloads.flatMap(({ name }) => {
      if (!workloads[name]) return [name];
      return side === "galerne" && !workloads[name].profile ? [`the kernel times of ${name}`] : [];
    });
    journal.leaveOut(`${shape.name} on ${side} (${missing.join(", ")})`, error);
  }
}

function requireRoom(cause: "disk" | "memory", weights: number, free: number): void {
  if (free >= MARGIN * weights) return;
  const remedy = cause === "disk" ? ". Choose another folder with --scratch" : "";
  const message = `it needs ${prettyBytes(MARGIN * weights)}, and ${prettyBytes(free)} is free${remedy}`;
  throw new ShortfallError({ cause, message });
}
