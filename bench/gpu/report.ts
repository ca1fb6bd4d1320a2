import type { AdapterFacts } from "./jobs/adapter.ts";
import type { CheckResult } from "./jobs/checks.ts";
import type { Side } from "./jobs/side.ts";
import type { Profile } from "./measure/profile.ts";
import type { Timing } from "./measure/timing.ts";
import { sequenceBytes, streamedBytes } from "./model-bytes.ts";
import type { Options } from "./options.ts";
import { SHAPES, type ShapeName } from "./shapes.ts";
import type { Shortfall } from "./shortfall.ts";
import type { Workload } from "./workloads.ts";

/** What the JSON file holds. It grows during the run. */
export interface Report {
  started: string;
  /** Absent if the run was interrupted. */
  seconds?: number;
  options: Options;
  cpu: string;
  adapter?: AdapterFacts;
  bandwidth?: { bytesPerSecond: number; source: "measured" | "given" };
  checks: { state: "skipped" | "unfinished" | "finished"; results: CheckResult[] };
  shapes: ShapeReport[];
  leftOut: (Shortfall & { what: string })[];
}

export interface ShapeReport {
  name: ShapeName;
  model?: string;
  weightBytes: number;
  sides: Partial<Record<Side, SideReport>>;
}

export interface SideReport {
  device: string;
  loadMs: number;
  /** By the workload's name. */
  workloads: Record<string, Figures>;
}

export interface Figures extends Workload, Timing {
  tokensPerSecond: number;
  /** The weights and cached positions that a step must read, over what the memory could deliver in its time. */
  bandwidthShare?: number;
  profile?: Profile;
}

export function figuresOf(report: Report, shape: ShapeName, workload: Workload, timing: Timing): Figures {
  const { position, tokens, steps } = workload;
  const meanLength = position + (tokens * (steps + 1)) / 2;
  const bytes = streamedBytes(SHAPES[shape], tokens) + sequenceBytes(SHAPES[shape].config, meanLength);
  const bandwidthShare = shareOfBandwidth(report, bytes, timing.ms);
  return { ...workload, ...timing, tokensPerSecond: (1000 * tokens) / timing.ms, bandwidthShare };
}

export function shareOfBandwidth({ bandwidth }: Report, bytes: number, ms: number): number | undefined {
  return bandwidth && (1000 * bytes) / ms / bandwidth.bytesPerSecond;
}

/** A kernel that is wrong or was never reached fails the run, as does any error. A limit of the machine does not. */
export function hasFailed({ checks, leftOut }: Report): boolean {
  return (
    checks.state === "unfinished" ||
    checks.results.some(({ error }) => error !== undefined) ||
    leftOut.some(({ cause }) => cause === "failure")
  );
}
