import { z } from "zod";
import { Failure, isNotFound } from "../http/failure.ts";
import type { Call, Http } from "../http/http.ts";

const NAMES_SHOWN = 8;

/** An entry of /v1/models, with what each kind of server adds to it. */
const Card = z.object({
  id: z.string(),
  aliases: z.array(z.string()).nullish(),
  owned_by: z.string().nullish(),
  // vLLM
  root: z.string().nullish(),
  max_model_len: z.number().nullish(),
  // Mistral
  max_context_length: z.number().nullish(),
  capabilities: z
    .object({ completion_chat: z.boolean(), completion_fim: z.boolean(), reasoning: z.boolean() })
    .partial()
    .optional()
    .catch(undefined),
  // llama-server
  meta: z.object({ n_params: z.number().optional() }).nullish(),
});
export type Card = z.infer<typeof Card>;

export async function cards(http: Http, call: Call): Promise<Card[]> {
  return (await http.json("/v1/models", undefined, z.object({ data: z.array(Card) }), call)).data;
}

export async function modelNames(http: Http, call: Call): Promise<string[]> {
  return (await cards(http, call)).map(({ id }) => id);
}

/** The model that is wanted, or the server's only one. */
export function choose<T extends Pick<Card, "id" | "aliases">>(listed: T[], wanted: string | undefined): T {
  const only = listed.length === 1 ? listed[0] : undefined;
  const found = wanted
    ? (listed.find(({ id }) => id === wanted) ?? listed.find(({ aliases }) => aliases?.includes(wanted)))
    : only;
  if (found) return found;
  if (listed.length === 0) throw new Failure("refused", "it has no models. Give it one");
  const names = listed.slice(0, NAMES_SHOWN).map(({ id }) => JSON.stringify(id));
  const more = listed.length > NAMES_SHOWN ? ` and ${listed.length - NAMES_SHOWN} more` : "";
  const cause = wanted ? `it has no model ${JSON.stringify(wanted)}` : "it has several models";
  throw new Failure("refused", `${cause}. Choose one of ${names.join(", ")}${more}`);
}

/** The smaller of the user's context and the server's, where they are known. */
export function shorter(wanted: number | undefined, served: number | null | undefined): number | undefined {
  return wanted && served ? Math.min(wanted, served) : (wanted ?? served ?? undefined);
}

/** For servers that may have no list, or serve more than it shows. They refuse an unknown model themselves. */
export async function cardOrName(http: Http, wanted: string | undefined, call: Call): Promise<Card> {
  if (!wanted) return choose(await cards(http, call), wanted);
  const listed = await cards(http, call).catch((error: unknown) => {
    if (isNotFound(error)) return [];
    throw error;
  });
  return choose([...listed, { id: "", aliases: [wanted] }], wanted);
}
