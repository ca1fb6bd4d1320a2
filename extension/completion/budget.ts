import type { DeviceKind } from "../../engine/service/protocol.ts";

/** How much a prompt may hold. */
export interface Budget {
  prefixCharacters: number;
  suffixCharacters: number;
  snippetTokens: number;
}

/** A CPU computes a few hundred tokens a second, so after a jump each part of the prompt is felt. */
export const BUDGETS: Record<DeviceKind, Budget> = {
  gpu: { prefixCharacters: 4000, suffixCharacters: 1000, snippetTokens: 1024 },
  cpu: { prefixCharacters: 1400, suffixCharacters: 400, snippetTokens: 384 },
};
