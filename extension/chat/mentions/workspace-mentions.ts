import { fileMaterial } from "./file.ts";
import { fit } from "./fit.ts";
import { refusal, type Material } from "./material.ts";
import type { Attachment, Mentions, Suggestion, TokenBudget } from "./mention.ts";
import { selectionMaterial } from "./selection.ts";
import type { Sources } from "./sources.ts";
import { findReferences, type Found } from "./syntax.ts";

export class WorkspaceMentions implements Mentions {
  constructor(private readonly sources: Sources) {}

  suggest(typed: string): Promise<Suggestion[]> {
    const selection: Suggestion = { kind: "selection", label: "selection", insert: "@selection" };
    return Promise.resolve("selection".startsWith(typed) ? [selection] : []);
  }

  async attach(question: string, budget: TokenBudget): Promise<Attachment[]> {
    const materials = await Promise.all(findReferences(question).map((found) => this.materialOf(found)));
    return fit(
      materials.filter((material) => material !== undefined),
      budget,
    );
  }

  private async materialOf({ name, lines, isPlain }: Found): Promise<Material | undefined> {
    if (name === "selection") return selectionMaterial(this.sources);
    const { workspace } = this.sources;
    try {
      return await fileMaterial(workspace, await workspace.resolve(name), lines);
    } catch (error) {
      return isPlain ? refusal("file", name, (error as Error).message) : undefined;
    }
  }
}
