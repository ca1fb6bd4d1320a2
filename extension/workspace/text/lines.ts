export const LINE_END = /\r\n|\r|\n/;

/** Each with its line end. As in VS Code, a CR alone ends a line too. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

export function withLf(text: string): string {
  return text.replaceAll(/\r\n?/g, "\n");
}

/** Empty for a last line that has none. */
export function endOf(line: string): string {
  return /\r?\n?$/.exec(line.slice(-2))![0];
}
