/** Like `slice`, but it leaves out half a character at either end. */
export function wholeSlice(text: string, start: number, end: number): string {
  return text.slice(start, end).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, "");
}

/** At most `most` characters, of which the last is "…" if there were more. */
export function shortened(text: string, most: number): string {
  // A character takes one or two units.
  const characters = [...text.slice(0, 2 * most + 1)];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}
