import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { explain } from "../../../engine/explain.ts";
import { isMissing, Journal } from "./journal.ts";
import { NewerFormatError, type ChatRecord } from "./records.ts";
import { Transcript } from "./transcript.ts";

/** What is listed and searched is kept apart from the bulk, which only an open conversation needs. */
export const ENDINGS = { words: ".jsonl", bulk: ".bulk.jsonl" };
const WORDS = new Set<ChatRecord["type"]>(["question", "answer", "title"]);

/** A transcript that is saved as it grows. Other windows and terminals may be adding to it too. */
export class Conversation extends Transcript {
  private readonly files?: { words: Journal; bulk: Journal };
  private readonly unsaved: ChatRecord[] = [];
  private readonly inOrder = pLimit(1);

  /** With no `folder`, it is never saved. */
  constructor(
    readonly id: string,
    private readonly folder?: string,
    private isOnDisk: boolean = false,
  ) {
    super();
    if (folder === undefined) return;
    const journal = (ending: string): Journal => new Journal(join(folder, id + ending));
    this.files = { words: journal(ENDINGS.words), bulk: journal(ENDINGS.bulk) };
  }

  get isSaved(): boolean {
    return this.files !== undefined;
  }

  /** Takes in what has been saved since the last call. Gives false if the conversation has been deleted. */
  refresh(): Promise<boolean> {
    return this.inOrder(async () => {
      if (!this.files || !this.isOnDisk) return true;
      const words = await this.files.words.read().catch(unlessMissing);
      if (!words) return false;
      const bulk = await this.files.bulk.read().catch(unlessMissing);
      for (const record of [...words, ...(bulk ?? [])]) this.apply(record);
      return true;
    });
  }

  /** Takes effect at once. If it cannot be saved, this rejects, and the next call tries again. */
  add(record: ChatRecord): Promise<void> {
    this.apply(record);
    this.unsaved.push(record);
    return this.inOrder(() => this.save()).catch((error: unknown) => {
      const cause = isMissing(error) && this.isOnDisk ? new Error("it has been deleted") : error;
      throw explain("Cannot save the conversation", cause);
    });
  }

  private async save(): Promise<void> {
    if (!this.files) return void this.unsaved.splice(0);
    const { words, bulk } = this.files;
    if (!this.isOnDisk) await mkdir(this.folder!, { recursive: true, mode: 0o700 });
    for (; this.unsaved.length > 0; this.unsaved.shift()) {
      const record = this.unsaved[0]!;
      if (WORDS.has(record.type)) await words.append(record, !this.isOnDisk);
      // Nothing of a deleted conversation may come back, so the bulk is made only beside the words.
      else await bulk.append(record, await words.exists());
      this.isOnDisk = true;
    }
  }
}

function unlessMissing(error: unknown): undefined {
  if (isMissing(error)) return undefined;
  throw error instanceof NewerFormatError ? error : explain("Cannot read the conversation", error);
}
