import { z } from "zod";
import { shortened } from "../../../text/shorten.ts";

/** Whether another try may do better, the key was refused, the prompt must be shorter, or none of these. */
export type FailureKind = "transient" | "denied" | "too long" | "refused";

/** Its message is a clause about the server, followed by a remedy. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly details: { status?: number; retryAfterMs?: number } = {},
  ) {
    super(message);
  }
}

export function brokeOff(): Failure {
  return new Failure("transient", "its reply broke off. Try again, and see its log if that recurs");
}

const SEND_LESS = "Send less, or give the model a longer context";

export function tooLong(cause: string): Failure {
  return new Failure("too long", `${cause}. ${SEND_LESS}`);
}

const LONGEST_QUOTE = 240;
const OVER_CONTEXT = /context (length|size|window)|maximum model length|max_model_len|too large for model/i;
const TRANSIENT = [408, 500, 502, 503, 504, 529];

const Fields = z
  .array(z.object({ loc: z.array(z.unknown()), msg: z.string() }))
  .transform((fields) => fields.map(({ loc, msg }) => `${loc.join(".")}: ${msg}`).join(", "));

/** Servers put their words in `error`, `message` or `detail`, and nest these. */
function wordsIn(body: unknown): string {
  if (typeof body === "string") return body;
  if (Array.isArray(body)) return Fields.safeParse(body).data ?? "";
  const { error, message, detail } = Object(body) as Record<string, unknown>;
  return body ? wordsIn(error ?? message ?? detail) : "";
}

/** A server's own account of an error, as one short line. */
export function quote(body: unknown, key: string | undefined): string {
  const words = key ? wordsIn(body).replaceAll(key, "[key]") : wordsIn(body);
  // vLLM's validator goes on to repeat the request, and with it the user's code.
  const line = words
    .split("'input':")[0]!
    .replace(/[\p{C}\s]+/gu, " ")
    .trim();
  return shortened(line, LONGEST_QUOTE).replace(/[.,]$/, "");
}

export function failureOf(status: number, headers: Record<string, unknown>, words: string): Failure {
  const details = { status, retryAfterMs: retryAfterMs(headers) };
  const answer = `it answered ${status}${words && ` (${words})`}`;
  const failure = (kind: FailureKind, remedy: string): Failure => new Failure(kind, `${answer}. ${remedy}`, details);
  if (status === 401 || status === 403) {
    // Some servers repeat a part of the key.
    return new Failure("denied", `it answered ${status}, so the key is missing or refused. Set a valid key`, details);
  }
  if (status === 402) return failure("denied", "Check the account's billing");
  if (status === 407) return failure("denied", "Put the proxy's user name and password in its URL");
  if (status === 429) return failure("transient", "Wait, or raise the account's rate limit");
  if (status === 413 || OVER_CONTEXT.test(words)) return failure("too long", SEND_LESS);
  if (TRANSIENT.includes(status)) return failure("transient", "Try again, and see its log if that recurs");
  if (status < 400) return failure("refused", "Redirects are not followed, so give the server's final address");
  if (status === 400 || status === 422) return failure("refused", "Check the model, and the server's options");
  return failure("refused", "Check the address, the protocol and the model's name");
}

/** Retry-After holds seconds or a date. A date is read by the server's clock, which ours may not agree with. */
function retryAfterMs(headers: Record<string, unknown>): number {
  const [value, now] = [String(headers["retry-after"]), Date.parse(String(headers.date)) || Date.now()];
  return Math.max(0, (/^\d+(\.\d+)?$/.test(value) ? 1000 * Number(value) : Date.parse(value) - now) || 0);
}

export function isNotFound(error: unknown): boolean {
  return error instanceof Failure && (error.details.status === 404 || error.details.status === 405);
}
