import type { Deadline } from "../deadline.ts";
import type { Profile } from "../measure/profile.ts";
import type { Timing } from "../measure/timing.ts";
import type { ShapeName } from "../shapes.ts";
import type { Workload } from "../workloads.ts";

/** In the order in which they run. Galerne is last so that it inherits the time that llama.cpp does not need. */
export const SIDES = ["llama.cpp", "galerne"] as const;
export type Side = (typeof SIDES)[number];

export interface SideInput {
  shape: ShapeName;
  path: string;
  workloads: Workload[];
  deadline: Deadline;
}

export type SideEvent =
  | { kind: "loaded"; device: string; loadMs: number; partlyOnCpu?: string }
  | { kind: "timed"; workload: Workload; timing: Timing }
  | { kind: "profiled"; workload: Workload; profile: Profile };
