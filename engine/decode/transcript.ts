import { isUtf8 } from "node:buffer";
import type { Choice, Prediction } from "../device.ts";
import type { Bytes } from "../text/vocabulary.ts";
import type { Finish, Job, Output } from "./job.ts";
import type { TokenTable } from "./token-table.ts";

/** Turns a job's tokens into its outputs, and tells when it is finished. */
export class Transcript {
  finish?: Finish;
  private readonly utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(
    private readonly table: TokenTable,
    private readonly job: Pick<Job, "oneLine" | "markers"> & { onOutput(output: Output): void },
    /** How many healed bytes are still to be written again. */
    public owed: number,
    /** How many tokens may still be written. */
    public room: number,
  ) {}

  /** Reports a token, and gives the bytes in it that were not owed. */
  write({ token, probability, runnerUp }: Prediction): Bytes {
    const bytes = this.job.markers?.has(token) ? "" : this.table.bytes(token);
    if (bytes === undefined) {
      this.finish = "end";
      return "";
    }
    const fresh = bytes.slice(this.owed);
    const text = this.utf8.decode(Buffer.from(fresh, "latin1"), { stream: true });
    this.job.onOutput({ id: token, text, probability, runnerUp: runnerUp && this.alternative(runnerUp) });

    this.owed = Math.max(0, this.owed - bytes.length);
    if (--this.room === 0) this.finish = "limit";
    if (this.job.oneLine && /[\r\n]/.test(text)) this.finish = "line";
    return fresh;
  }

  private alternative({ token, probability }: Choice): Output["runnerUp"] {
    const fresh = Buffer.from(this.table.bytes(token)?.slice(this.owed) ?? "\n", "latin1");
    return fresh.length > 0 && isUtf8(fresh) ? { text: fresh.toString(), probability } : undefined;
  }
}
