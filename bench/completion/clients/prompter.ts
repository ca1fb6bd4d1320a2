import { heal } from "../../../engine/decode/healing.ts";
import { TokenTable } from "../../../engine/decode/token-table.ts";
import { isCodestral } from "../../../engine/store/model-config.ts";
import { ModelFile } from "../../../engine/store/model-file.ts";
import { infillFormat, type Hole, type InfillFormat } from "../../../engine/text/infill.ts";
import { Tokenizer } from "../../../engine/text/tokenizer.ts";

/** Token ids for the baselines, from Galerne's own tokenizer and healing, so that none of its lead comes from those. */
export class Prompter {
  private readonly table: TokenTable;

  static async open(model: string): Promise<Prompter> {
    const { vocabulary, config } = await ModelFile.open(model);
    const tokenizer = new Tokenizer(vocabulary);
    return new Prompter(tokenizer, infillFormat(tokenizer, isCodestral(config)));
  }

  private constructor(
    private readonly tokenizer: Tokenizer,
    readonly format: InfillFormat,
  ) {
    this.table = new TokenTable(tokenizer);
  }

  /** The output must begin with `owed`. */
  healed(hole: Hole): { tokens: readonly number[]; owed: string } {
    const tokens = this.format.encode(hole);
    const healed = heal(this.table, tokens);
    // A grammar speaks of characters, so it cannot ask for a part of one.
    return /[\x80-\xff]/.test(healed.owed) ? { tokens, owed: "" } : healed;
  }

  /** The prompt of the model's own evaluations: no healing, and no names of files. */
  plain(prefix: string, suffix: string): number[] {
    const tokens = this.format.encode({ repository: "", path: "", files: [], prefix, typed: "", suffix });
    return this.format.name === "qwen"
      ? tokens.slice(tokens.indexOf(this.tokenizer.marker("<|fim_prefix|>")!))
      : tokens;
  }
}
