/** As in "a, b and c". */
export function inWords(items: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** As in "a, b, c and 4 more". */
export function some(names: readonly string[]): string {
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}

/** As in "1 file" and "1,200 files". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Those that apply, as one notice. */
export function sentences(...all: (string | false | undefined)[]): string | undefined {
  return all.filter(Boolean).join(" ") || undefined;
}
