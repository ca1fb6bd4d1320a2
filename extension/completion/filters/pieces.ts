/** A Rust lifetime and a quote with no partner open no string. */
const STRING_OR_CHARACTER = /"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\\n])*`|(?<![&<])'(?:\\.|[^'\\\n])*'|\\?[^]/uy;
const CHARACTER = /\\?[^]/uy;

export const OPENERS = ["(", "[", "{"];
export const CLOSERS = [")", "]", "}"];

/** Code in pieces, each a string or else one character, so that brackets can be counted. */
export function* piecesOf(code: string, isInString: () => boolean = () => false): Generator<string> {
  for (let offset = 0; offset < code.length;) {
    const pattern = isInString() ? CHARACTER : STRING_OR_CHARACTER;
    pattern.lastIndex = offset;
    const [piece] = pattern.exec(code)!;
    offset += piece.length;
    yield piece;
  }
}
