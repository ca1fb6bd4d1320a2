import type { z } from "zod";

/** `value` as `schema` describes it, or a one-line error that names the first field at fault in `where`. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, where: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw new Error(`${where} is not as expected${path.length > 0 ? ` at ${path.join(".")}` : ""} (${message})`);
}
