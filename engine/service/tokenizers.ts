// What a model's vocabulary tells, without loading its weights.
import { ModelFile } from "../store/model-file.ts";
import { statParts } from "../store/outline.ts";
import { chatFormat } from "../text/chat/choose.ts";
import { Tokenizer } from "../text/tokenizer.ts";
import type { Role } from "./protocol.ts";

/** Making one takes tenths of a second, and a client that fills a budget counts hundreds of texts in a row. */
let latest: { version: string; name: string; tokenizer: Promise<Tokenizer> } | undefined;
const knownRoles = new Map<string, Role[]>();

/** Errors call the file by `name`. */
export async function tokenizerOf(path: string, name: string): Promise<Tokenizer> {
  const version = await versionOf(path);
  if (latest?.version !== version || latest.name !== name) {
    const tokenizer = ModelFile.open(path, name).then(({ vocabulary }) => new Tokenizer(vocabulary));
    latest = { version, name, tokenizer };
    tokenizer.catch(() => latest?.tokenizer === tokenizer && (latest = undefined));
  }
  return latest.tokenizer;
}

/** The roles that the model has a prompt format for. */
export async function rolesOf(path: string, name: string): Promise<Role[]> {
  const version = await versionOf(path);
  if (!knownRoles.has(version)) {
    const syntax = chatFormat(await tokenizerOf(path, name))?.syntax;
    knownRoles.set(
      version,
      syntax?.call ? ["completion", "chat", "agent"] : syntax ? ["completion", "chat"] : ["completion"],
    );
  }
  return knownRoles.get(version)!;
}

async function versionOf(path: string): Promise<string> {
  // `ModelFile` has the words for a part that is missing.
  return JSON.stringify([path, await statParts(path).catch(() => undefined)]);
}
