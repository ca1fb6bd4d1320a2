// Text from a model, a server or a file must not be able to give the terminal commands.

const CONTROL = /[^\P{Cc}\t\n]/gu;
const CONTROL_OR_REORDERING = new RegExp(`${CONTROL.source}|\\p{Bidi_Control}`, "gu");

export function printable(text: string): string {
  return text.replace(CONTROL, "");
}

/** For code, where dropping such a character would hide that it is there. */
export function spelledOut(text: string): string {
  return text.replace(CONTROL_OR_REORDERING, (it) => `\\u{${it.codePointAt(0)!.toString(16)}}`);
}

/** On standard error, so that a pipe gets the result alone. */
export function tell(text: string): void {
  console.error(printable(text));
}
