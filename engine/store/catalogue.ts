import { z } from "zod";
import entries from "./catalogue.json" with { type: "json" };

const entry = z.object({
  name: z.string(),
  repository: z.string(),
  quantization: z.string().optional(),
  parameters: z.number(),
  licence: z.string(),
  standing: z.enum(["starter", "recommended", "on request"]),
});

export type CatalogueEntry = z.infer<typeof entry>;

/** From the smallest to the largest. File names, sizes and checksums come from the hub. */
export const CATALOGUE: CatalogueEntry[] = z.array(entry).parse(entries);

const Q8_0_BYTES_PER_WEIGHT = 34 / 32;

/** Known without the hub, which is not contacted until the user has agreed to a download. */
export function approximateBytes({ parameters }: CatalogueEntry): number {
  return Math.round(parameters * Q8_0_BYTES_PER_WEIGHT);
}

/** The largest recommended model within `budgetBytes`, or else the smallest. */
export function recommend(budgetBytes: number): CatalogueEntry {
  const candidates = CATALOGUE.filter(({ standing }) => standing === "recommended");
  return candidates.findLast((candidate) => approximateBytes(candidate) <= budgetBytes) ?? candidates[0]!;
}
