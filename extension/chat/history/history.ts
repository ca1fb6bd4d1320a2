import { createHash, randomBytes } from "node:crypto";
import { readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { explain } from "../../../engine/explain.ts";
import type { LocalEngine } from "../../providers/local-engine.ts";
import { followed } from "../../workspace/paths.ts";
import type { HistoryEntry } from "../panel-messages.ts";
import { Conversation, ENDINGS } from "./conversation.ts";
import { isMissing } from "./journal.ts";
import { Listing } from "./listing.ts";
import { NewerFormatError } from "./records.ts";
import { titleFrom } from "./transcript.ts";

const ID_BYTES = 6;
const ID = new RegExp(`^[0-9a-f]{${2 * ID_BYTES}}$`);

/** The stored conversations of a workspace. Each belongs to the folder that was its first root. */
export class History {
  private readonly listing = new Listing();

  constructor(
    private readonly home: string,
    private readonly workspace: { readonly roots: readonly string[] },
  ) {}

  /** Nothing is written until it has a question. */
  async begin(): Promise<Conversation> {
    return new Conversation(randomBytes(ID_BYTES).toString("hex"), (await this.folders())[0]);
  }

  async open(id: string): Promise<Conversation> {
    const conversation = new Conversation(id, await this.folderOf(id), true);
    await conversation.refresh();
    if (conversation.turns.length === 0)
      throw new Error("The conversation is damaged, and has no turn left. Delete it.");
    return conversation;
  }

  /** The newest first. An empty query lists all. */
  async list(query: string = "", signal?: AbortSignal): Promise<HistoryEntry[]> {
    return this.listing.find(await this.files(), query, signal);
  }

  async rename(id: string, title: string): Promise<void> {
    if (title.trim() === "") throw new Error("The title is empty. Give the conversation a name.");
    await (await this.open(id)).add({ type: "title", title: titleFrom(title) });
  }

  /** The `engine` has caches that hold its tokens. */
  async remove(id: string, engine: Pick<LocalEngine, "forget">): Promise<void> {
    const folder = await this.folderOf(id);
    await this.open(id).catch((error: unknown) => {
      if (error instanceof NewerFormatError) throw error;
    });
    // Someone who uses a server may have an engine that cannot start, which must not keep the files here.
    const [forgetting] = await Promise.allSettled([engine.forget(id)]);
    try {
      // The bulk goes first, so that a kill leaves nothing unlisted, and last, in case a writer made it again.
      for (const ending of [ENDINGS.bulk, ENDINGS.words, ENDINGS.bulk]) {
        await rm(join(folder, id + ending), { force: true });
      }
    } catch (error) {
      throw explain("Cannot delete the conversation", error);
    }
    if (forgetting.status === "rejected") {
      throw explain("The conversation is deleted, but its saved caches may be left", forgetting.reason);
    }
  }

  private async folderOf(id: string): Promise<string> {
    const path = (await this.files()).get(id);
    if (path === undefined) throw new Error(`This workspace has no conversation ${id}. Choose one from its history.`);
    return dirname(path);
  }

  /** Each conversation's file of words, by id. */
  private async files(): Promise<Map<string, string>> {
    const files = new Map<string, string>();
    for (const folder of await this.folders()) {
      for (const name of await namesIn(folder)) {
        const id = name.slice(0, -ENDINGS.words.length);
        if (name.endsWith(ENDINGS.words) && ID.test(id)) files.set(id, join(folder, name));
      }
    }
    return files;
  }

  private async folders(): Promise<string[]> {
    const names = await Array.fromAsync(this.workspace.roots, async (root) => {
      const real = await followed(root);
      return createHash("sha256").update(real).digest("hex").slice(0, 16);
    });
    return (names.length > 0 ? names : ["no-folder"]).map((name) => join(this.home, "history", name));
  }
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: unknown) => {
    if (isMissing(error)) return [];
    throw explain(`Cannot read ${folder}`, error);
  });
}
