import { cpus, loadavg } from "node:os";

/** What a time was measured on, and how busy that was. */
export function describeMachine(): string {
  return `${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`;
}
