/** A moment as `Date.now()` gives it, which means the same in every process. */
export type Deadline = number;

/** The end of the first of `parts` equal shares of the time left. What one share does not use goes to the later ones. */
export function firstShare(deadline: Deadline, parts: number): Deadline {
  return Date.now() + (deadline - Date.now()) / parts;
}

export function signalAt(deadline: Deadline): AbortSignal {
  const left = Math.floor(deadline - Date.now());
  return left > 0 ? AbortSignal.timeout(left) : AbortSignal.abort();
}
