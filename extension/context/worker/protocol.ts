import type { Progress } from "../listener.ts";
import type { LocalContext } from "../local-context.ts";

export type Method = keyof LocalContext;

/** A call with an `id` is answered. */
export type Call = { [Name in Method]: { id?: number; method: Name; args: Parameters<LocalContext[Name]> } }[Method];

export type Report = { id: number; result: unknown } | { notice: string } | { progress: Progress | undefined };

/** The worker's argument that keeps it from loading any grammar. */
export const LEXICAL = "--lexical";
