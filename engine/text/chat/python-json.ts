// Models were trained on what Python's json.dumps writes, and JSON.stringify's spacing and numbers give other tokens.
import type { Tool, ToolCall } from "../conversation.ts";

/** The closing quote is optional, so that a text without one is scanned only once. */
export const STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`;
const SCALAR = new RegExp(String.raw`${STRING}|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|NaN|-?Infinity`, "g");
const MAX_DEPTH = 256;

/** JSON whose strings start with `s`, and whose numbers are strings that start with `n`. */
type Tagged = string | boolean | null | Tagged[] | { [key: string]: Tagged };

/** `text` as Python writes it after reading it, or as a JSON string if it is not JSON. */
export function pythonJson(text: string): string {
  // Without the tags, JSON.parse would round long numbers, lose the point of 1.0, and move keys such as "2" to the front.
  const tagged = text.replace(SCALAR, (scalar) => (scalar[0] === '"' ? `"s${scalar.slice(1)}` : `"n${scalar}"`));
  try {
    return write(JSON.parse(tagged) as Tagged, 0);
  } catch {
    return JSON.stringify(text);
  }
}

export function toolJson({ name, description, parameters }: Tool): string {
  return pythonJson(JSON.stringify({ type: "function", function: { name, description, parameters } }));
}

export function argumentsJson(call: ToolCall): string {
  return pythonJson(call.arguments || "{}");
}

function write(value: Tagged, depth: number): string {
  if (depth > MAX_DEPTH) throw new RangeError("The JSON is nested too deeply.");
  if (typeof value === "string") return value[0] === "s" ? JSON.stringify(value.slice(1)) : number(value.slice(1));
  if (typeof value === "boolean" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => write(item, depth + 1)).join(", ")}]`;
  const members = Object.entries(value).map(([key, item]) => {
    if (key[0] !== "s") throw new SyntaxError("A key is not a string.");
    return `${write(key, depth)}: ${write(item, depth + 1)}`;
  });
  return `{${members.join(", ")}}`;
}

function number(source: string): string {
  if (/^-?\d+$/.test(source)) return source === "-0" ? "0" : source;
  const value = Number(source);
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  // Both languages write the shortest digits. Python takes to an exponent sooner, and gives it two digits.
  if (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e16) return value.toExponential().replace(/(?<=e.)\d$/, "0$&");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}
