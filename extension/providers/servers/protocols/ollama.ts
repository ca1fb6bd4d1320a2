import { z } from "zod";
import { chooseLayout, V3_MARKERS } from "../../../../engine/text/infill.ts";
import type { Backend, Dialect } from "../backend.ts";
import { isCodestral } from "../completion/prompts.ts";
import type { Call, Http } from "../http/http.ts";
import { choose, shorter, type Card } from "./model-list.ts";
import { OllamaModel } from "./ollama-model.ts";

/** Ollama's own default is 4096 on most machines, which a chat soon outgrows. */
const DEFAULT_CONTEXT = 32_768;

const Tags = z.object({ models: z.array(z.object({ name: z.string(), remote_host: z.string().optional() })) });
const Details = z.object({
  parameters: z.string().default(""),
  capabilities: z.array(z.string()).default([]),
  model_info: z
    .looseObject({
      "general.architecture": z.string().optional(),
      "general.basename": z.string().optional(),
      "general.parameter_count": z.number().optional(),
      "tokenizer.ggml.tokens": z.array(z.string()).nullish(),
    })
    .nullish(),
});

export const ollama: Dialect = {
  models: async (http, call) => (await tags(http, call)).map(({ id }) => id),
  async open(http, wanted, call) {
    // Only a listed model is used. Ollama would take a name that ends in "cloud" to its own servers unasked.
    const { id: model, forwardsTo } = choose(await tags(http, call), wanted.model);
    // Only the verbose answer has the vocabulary.
    const { parameters, capabilities, model_info } = await http.json(
      "/api/show",
      { model, verbose: true },
      Details,
      call,
    );
    const info = model_info ?? {};

    const tokens = info["tokenizer.ggml.tokens"] ?? [];
    const unnamed: Record<string, number> = tokens.length === 32_768 ? V3_MARKERS : {};
    const spell = (marker: string): string => tokens[unnamed[marker] ?? -1] ?? marker;
    const codestral = isCodestral([model, info["general.basename"]], info["general.parameter_count"]);
    const layout = chooseLayout((marker) => tokens.includes(spell(marker)), codestral);
    const format = layout === "prefix-only" && capabilities.includes("insert") ? "native" : layout;

    const trained = z.number().safeParse(info[`${info["general.architecture"]}.context_length`]).data;
    const configured = Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1] ?? DEFAULT_CONTEXT);
    const context = shorter(wanted.context ?? configured, trained)!;
    const spellings = new Map(Object.keys(unnamed).map((marker) => [marker, spell(marker)]));
    return new OllamaModel(http, { model, context, format, spellings, forwardsTo });
  },
};

export type Tag = Pick<Card, "id" | "aliases"> & Pick<Backend, "forwardsTo">;

/** Ollama's own list, which alone tells a cloud model from one that runs there. */
export async function tags(http: Http, call: Call): Promise<Tag[]> {
  return (await http.json("/api/tags", undefined, Tags, call)).models.map(({ name, remote_host }) => ({
    id: name,
    aliases: [name.replace(/:latest$/, "")],
    forwardsTo: remote_host && (URL.parse(remote_host)?.host ?? remote_host),
  }));
}
