import { shareOut } from "../../text/budget.ts";
import type { Draft, Material } from "./material.ts";
import type { Attachment, TokenBudget } from "./mention.ts";

/** Text is rarely as sparse as this, so no more is ever counted, however large a file is. */
const MOST_CHARACTERS_PER_TOKEN = 8;
const MOST_TOKENS = 1_000_000;
/** Of its share, a clipped text aims for the first, and is left alone once it fills the second. */
const [AIM, ENOUGH] = [0.98, 0.9];
const MOST_TRIES = 5;
const NO_ROOM = "There is no room for it in the model's context. Mention less, or start a new chat.";

interface Measured extends Draft {
  characters: number;
  tokens: number;
}

/** Gives each an equal share of the budget. What the small ones leave goes to the large ones. */
export async function fit(materials: Material[], budget: TokenBudget): Promise<Attachment[]> {
  const room = Math.max(0, Math.min(Math.floor(budget.tokens), MOST_TOKENS));
  const fitted = await Promise.all(
    materials.map(async (material) => ({
      material,
      draft: await measure(material, room * MOST_CHARACTERS_PER_TOKEN, budget),
    })),
  );
  for (const [item, share] of shareOut(fitted, room, ({ draft }) => draft.tokens)) {
    if (item.draft.tokens > share) item.draft = await shrink(item.material, item.draft, share, budget);
  }
  return fitted.map(({ material: { kind, label }, draft: { text, tokens, paths = [], ...draft } }) => {
    const notice = draft.notice || (text === "" && NO_ROOM);
    return { kind, label, text, tokens, paths, ...(notice && { notice }) };
  });
}

async function measure(material: Material, characters: number, budget: TokenBudget): Promise<Measured> {
  const draft = await material.draft(characters);
  return { ...draft, characters, tokens: draft.text === "" ? 0 : await budget.countTokens(draft.text) };
}

/** Interpolates between a length that fits and one that does not, as each count is a call to the engine. */
async function shrink(material: Material, whole: Measured, share: number, budget: TokenBudget): Promise<Measured> {
  let fits: Measured = { text: "", characters: 0, tokens: 0 };
  let over = { ...whole, characters: whole.text.length };
  for (let tries = 0; tries < MOST_TRIES && fits.tokens < share * ENOUGH; tries++) {
    // Where the dense text comes first, each guess is too long again, so later ones aim lower.
    const aim = share * AIM * (fits.text === "" && tries > 1 ? 2 / (tries + 1) : 1);
    const part = (aim - fits.tokens) / (over.tokens - fits.tokens);
    const characters = Math.floor(fits.characters + part * (over.characters - fits.characters));
    const tried = await measure(material, characters, budget);
    if (tried.tokens > share) over = tried;
    else if (tried.text !== "" && tried.text === fits.text) break;
    else fits = tried;
  }
  return fits.text === "" ? { text: "", characters: 0, tokens: 0, notice: NO_ROOM } : fits;
}
