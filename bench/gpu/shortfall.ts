/** Why figures are missing. Only a `failure` is a fault; the others are limits of the machine. */
export interface Shortfall {
  cause: "time" | "disk" | "memory" | "adapter" | "failure";
  message: string;
}

export class ShortfallError extends Error {
  constructor(readonly shortfall: Shortfall) {
    super(shortfall.message);
  }
}

export function shortfallOf(error: unknown): Shortfall {
  if (error instanceof ShortfallError) return error.shortfall;
  const { name, message } = error instanceof Error ? error : new Error(String(error));
  if (name === "AbortError") return { cause: "time", message: "its share of the time ran out. Raise --seconds" };
  return { cause: "failure", message };
}
