// Reads the calls in what a model wrote after a call's control token. Arguments are kept as written, valid or not.
import { STRING } from "./python-json.ts";

export interface WrittenCall {
  name: string;
  arguments: string;
  id?: string;
}

const STRUCTURE = new RegExp(String.raw`${STRING}|[[\]{},]`, "g");
const KEY = new RegExp(String.raw`^\s*(${STRING})\s*:`);

/** From one object, an array of them, or a name and its arguments. `rest` is what the model went on to say. */
export function readCalls(written: string): { calls: WrittenCall[]; rest: string } {
  const text = written.trim();
  const [, name, json] = /^([\w-]+)\s*(\{[^]*)?$/.exec(text) ?? [];
  if (name !== undefined) return { calls: [{ name, arguments: json ?? "" }], rest: "" };

  const calls: WrittenCall[] = [];
  for (let start = text.startsWith("[") ? 1 : 0; ;) {
    const end = valueEnd(text, start);
    // After a brace too many, the text so far would pass for a call with only some of its arguments.
    const call = /^(,\s*\{|\]|$)/.test(text.slice(end)) ? wellFormed(text.slice(start, end).trim()) : undefined;
    calls.push(call ?? malformed(text.slice(start)));
    if (!call || text[end] !== ",") return { calls, rest: call ? text.slice(end + 1) : "" };
    start = end + 1;
  }
}

/** The offset of the comma or the closer that follows the value at `start`. */
function valueEnd(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(STRUCTURE)) {
    if (token === "[" || token === "{") depth++;
    else if (token === "," ? depth === 0 : token[0] !== '"' && depth-- === 0) return start + index;
  }
  return text.length;
}

function wellFormed(object: string): WrittenCall | undefined {
  const { name, id, arguments: value } = (parsed(object) ?? {}) as Record<string, unknown>;
  if (typeof name !== "string") return undefined;
  const written = typeof value === "string" ? value : memberText(object, "arguments");
  return { name, arguments: written, ...(typeof id === "string" && { id }) };
}

/** Parsing the value and writing it again would change its numbers. */
function memberText(object: string, key: string): string {
  let found = "";
  for (let start = 1, end; start < object.length; start = end + 1) {
    const member = object.slice(start, (end = valueEnd(object, start)));
    const [head, quoted] = KEY.exec(member)!;
    if (parsed(quoted!) === key) found = member.slice(head.length).trim();
  }
  return found;
}

/** A call with no name holds all that was written, so that the caller can still tell the model what is wrong. */
function malformed(text: string): WrittenCall {
  const head = /^\s*\{\s*"name"\s*:\s*"([^"]*)"\s*,\s*"arguments"\s*:\s*/.exec(text);
  if (!head) return { name: "", arguments: text };
  const written = text.slice(head[0].length);
  const tail = /(?:,\s*"id"\s*:\s*"(\w*)"\s*)?\}\s*\]?$/.exec(written);
  return { name: head[1]!, arguments: written.slice(0, tail?.index), ...(tail?.[1] && { id: tail[1] }) };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
