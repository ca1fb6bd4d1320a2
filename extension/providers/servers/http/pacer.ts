import { setTimeout } from "node:timers/promises";
import { Failure } from "./failure.ts";

/** Who waits for a request: nobody, someone who is typing, or someone who asked for it. */
export type Urgency = "ahead" | "typing" | "asked";

const PERSISTENCE: Record<Urgency, { tries: number; longestWaitMs: number }> = {
  ahead: { tries: 1, longestWaitMs: 0 },
  typing: { tries: 3, longestWaitMs: 2000 },
  asked: { tries: 4, longestWaitMs: 60_000 },
};
const BACKOFF_MS = [250, 1000, 2000, 4000, 8000];
const LONGEST_HOLD_MS = 3_600_000;
/** How long keystrokes leave alone a server that has refused one. */
const REST_MS = { denied: 60_000, refused: 5000 };

/** Repeats failed requests. All requests to a server share its waits, so keystrokes cannot outrun them. */
export class Pacer {
  private hold?: { failure: Failure; until: number };
  private failures: number = 0;

  /** `attempt` calls `commit` once the model has answered, before it shows any output, and is then not repeated. */
  async run<T>(urgency: Urgency, signal: AbortSignal, attempt: (commit: () => void) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      await this.wait(urgency, signal);
      let isCommitted = false;
      try {
        return await attempt(() => {
          if (!isCommitted) this.recover();
          isCommitted = true;
        });
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        this.record(error, urgency);
        if (error.kind !== "transient" || isCommitted || tries === PERSISTENCE[urgency].tries) throw error;
      }
    }
  }

  private async wait(urgency: Urgency, signal: AbortSignal): Promise<void> {
    while (this.hold && this.hold.until > Date.now()) {
      const { failure, until } = this.hold;
      const ms = until - Date.now();
      // Someone who asks may have mended what was refused.
      if (failure.kind !== "transient" && urgency === "asked") return;
      if (failure.kind !== "transient") throw failure;
      if (ms > PERSISTENCE[urgency].longestWaitMs) {
        throw new Failure(
          "transient",
          `${failure.message}. It is left alone until ${new Date(until).toLocaleTimeString()}`,
        );
      }
      await setTimeout(ms, undefined, { signal });
    }
  }

  private record(failure: Failure, urgency: Urgency): void {
    // Requests that waited for one answer have met one failure.
    if (failure === this.hold?.failure) return;
    const { kind, details } = failure;
    if (kind === "too long" || (kind === "refused" && urgency !== "typing")) return;
    const ms =
      kind === "transient"
        ? Math.max(BACKOFF_MS[this.failures++] ?? BACKOFF_MS.at(-1)!, details.retryAfterMs ?? 0)
        : REST_MS[kind];
    const until = Date.now() + Math.min(ms, LONGEST_HOLD_MS);
    if (until > (this.hold?.until ?? 0)) this.hold = { failure, until };
  }

  /** A wait that the server asked for stands, even if an earlier request goes through meanwhile. */
  private recover(): void {
    this.failures = 0;
    if (this.hold?.failure.kind !== "transient") this.hold = undefined;
  }
}
