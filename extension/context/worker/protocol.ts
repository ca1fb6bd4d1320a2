import type { Progress } from "../listener.ts";
import type { LocalContext } from "../local-context.ts";

export type Method = keyof LocalContext;

/** A call with an `id` is answered. Messages travel as JSON, since the two ends may run different versions of V8. */
export type Call = { [Name in Method]: { id?: number; method: Name; args: Parameters<LocalContext[Name]> } }[Method];

export type Report = { id: number; result: unknown } | { notice: string } | { progress: Progress | null };

/** The worker's argument that keeps it from loading any grammar. */
export const LEXICAL = "--lexical";
