import { writeFileSync } from "node:fs";
import { describeOmission } from "./print.ts";
import type { Report } from "./report.ts";
import { shortfallOf } from "./shortfall.ts";

/** Keeps the terminal and the JSON file up with the report, so that an interrupted run loses nothing. */
export class Journal {
  constructor(readonly report: Report) {}

  note(text: string): void {
    console.log(text);
    writeFileSync(this.report.options.json, JSON.stringify(this.report, undefined, 1));
  }

  leaveOut(what: string, error: unknown): void {
    const omission = { what, ...shortfallOf(error) };
    this.report.leftOut.push(omission);
    this.note(describeOmission(omission));
  }
}
