// Servers that are sent text turn whatever spells a control token into that token, wherever it came from.

const BRACKETED = [
  ...["INST", "SYSTEM_PROMPT", "MODEL_SETTINGS", "THINK", "PREFIX", "MIDDLE", "SUFFIX", "IMG(?:_BREAK|_END)?"],
  ...["AVAILABLE_TOOLS", "TOOL_(?:CALLS|RESULTS|CONTENT)", "CALL_ID", "ARGS", "control_\\d+", "img-\\d+"],
];
const ANGLED = [
  ...["[|｜][\\w▁]{1,40}[|｜]", "s", "unk", "pad", "SPECIAL_\\d+", "tool_(?:call|response)"],
  ...["(?:fim|repo|file|gh|issue|jupyter)_\\w{1,30}", "reponame", "filename", "empty_output", "(?:start|end)_of_turn"],
];
/** The first character of a control token of Mistral's, Qwen's or SmolLM's, or of one in the common `<|name|>` form. */
const OPENER = new RegExp(`\\[(?=/?(?:${BRACKETED.join("|")})\\])|<(?=/?(?:${ANGLED.join("|")})>)`, "g");

const WORD_JOINER = "\u2060";
/** In a call's arguments the model may escape it. */
const COPIED_JOINER = /(?<=[<[])(\u2060|\\u2060)/g;

export function breakSpellings(text: string, wedge: string): string {
  return text.replace(OPENER, `$&${wedge}`);
}

/** Keeps text from becoming control tokens with an invisible character, which it takes out of the model's reply. */
export class Disguise {
  private isUsed: boolean = false;
  private lastCharacter: string = "";

  readonly apply = (text: string): string => {
    const disguised = breakSpellings(text, WORD_JOINER);
    this.isUsed ||= disguised !== text;
    return disguised;
  };

  /** Takes the reply's texts in their order, since one may end in the middle of a spelling. */
  readonly remove = (text: string): string => {
    const before = this.lastCharacter;
    this.lastCharacter = text.at(-1) ?? before;
    return this.isUsed ? (before + text).replace(COPIED_JOINER, "").slice(before.length) : text;
  };
}
