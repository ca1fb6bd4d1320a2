import { z } from "zod";
import type { FromPanel } from "./panel-messages.ts";
import { LONGEST_QUESTION } from "./prompt/fit.ts";

const text = z.string().max(LONGEST_QUESTION);
const line = z.string().max(10_000);
const index = z.int().nonnegative();

const FROM_PANEL: z.ZodType<FromPanel> = z.discriminatedUnion("type", [
  z.object({ type: z.literal(["ready", "stop", "chooseModel", "setUp", "new"]) }),
  z.object({ type: z.literal("ask"), question: text.regex(/\S/, "Empty"), from: index.optional() }),
  z.object({ type: z.literal("suggest"), typed: line }),
  z.object({ type: z.literal("showAttachment"), turn: index, index }),
  z.object({ type: z.literal("openFile"), link: line }),
  z.object({
    type: z.literal("code"),
    action: z.enum(["copy", "insert", "apply"]),
    code: text,
    info: line,
    turn: index,
  }),
  z.object({ type: z.literal("copy"), text }),
  z.object({ type: z.literal("search"), query: line }),
  z.object({ type: z.literal(["open", "delete", "export"]), id: line }),
  z.object({ type: z.literal("rename"), id: line, title: line }),
]);

/** The page renders a model's words, so what it sends is not taken on trust. */
export function parseFromPanel(message: unknown): FromPanel {
  const { data, error } = FROM_PANEL.safeParse(message);
  if (data) return data;
  const [{ path, message: cause }] = error.issues as [z.core.$ZodIssue];
  throw new Error(`The chat cannot use this ${path.join(".") || "message"}. ${cause}.`);
}
