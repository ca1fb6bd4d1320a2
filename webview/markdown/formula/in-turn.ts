const FRAME_MS = 20;

const waiting = new Set<() => void>();
/** Undefined until a job runs in this frame. */
let deadline: number | undefined;

/** Runs `job` now, or in a later frame if others have used this one up. Returns what withdraws it. */
export function inTurn(job: () => void): () => void {
  waiting.add(job);
  work();
  return () => void waiting.delete(job);
}

function work(): void {
  for (const job of waiting) {
    deadline ??= beginFrame();
    if (performance.now() > deadline) return;
    waiting.delete(job);
    job();
  }
}

function beginFrame(): number {
  requestAnimationFrame(() => {
    deadline = undefined;
    work();
  });
  return performance.now() + FRAME_MS;
}
