export interface TypedMention {
  /** Where the @ is. */
  start: number;
  /** From after the @ to the caret. */
  typed: string;
}

/** The mention that the caret is in. The @ of an address starts none. In quotes, a name may hold spaces. */
export function typedMention(text: string, caret: number): TypedMention | undefined {
  const line = text.slice(text.lastIndexOf("\n", caret - 1) + 1, caret);
  const typed = /(?<![^\s(])@((?:\w+:)?"[^"]*|\S*)$/.exec(line)?.[1];
  return typed === undefined ? undefined : { start: caret - typed.length - 1, typed };
}
