import type { ChatProvider } from "../providers/provider.ts";

/** The model that answers a turn. It stays the same throughout, whatever becomes of the settings. */
export interface ChatModel {
  /** For the user. */
  name: string;
  provider: ChatProvider;
  /** The host that code goes to, if it leaves this machine. */
  leavesTo?: string;
}
