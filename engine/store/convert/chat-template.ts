import { z } from "zod";
import { TEMPLATE_JINJA, TEMPLATE_JSON, TOKENIZER_CONFIG } from "./checkpoint-files.ts";
import { readJson, readOptional } from "./json-file.ts";

const namedTemplates = z
  .array(z.object({ name: z.string(), template: z.string() }))
  .transform((all) => all.find(({ name }) => name === "default")?.template);
const templateKeys = z.object({ chat_template: z.union([z.string(), namedTemplates]).nullish() });

/** Versions of transformers have kept it in three places. The newest comes first. */
export async function readChatTemplate(folder: string): Promise<string | undefined> {
  const template =
    (await readOptional(folder, TEMPLATE_JINJA))?.toString() ??
    (await readJson(templateKeys, folder, TOKENIZER_CONFIG))?.chat_template ??
    (await readJson(templateKeys, folder, TEMPLATE_JSON))?.chat_template;
  return template ?? undefined;
}
