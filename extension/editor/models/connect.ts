import * as vscode from "vscode";
import { ROLES, type Role } from "../../../engine/service/protocol.ts";
import { isKeyRefused, openServer } from "../../providers/server-access.ts";
import { serverName, type ServerChoice } from "../../providers/server-name.ts";
import { leavesMachine, rootOf } from "../../providers/servers/address.ts";
import type { Server } from "../../providers/servers/server.ts";
import type { Protocol } from "../../providers/servers/settings.ts";
import { inWords } from "../../text/wording.ts";
import { networkEnvironment, saveModel } from "../settings.ts";
import type { ActiveModels } from "./active-models.ts";
import { cancellably, inform, withoutIcons } from "./notices.ts";
import type { ServerKeys } from "./server-keys.ts";

const KINDS: (vscode.QuickPickItem & { protocol: Protocol; url: string })[] = [
  { label: "Mistral API", protocol: "mistral", url: "https://api.mistral.ai" },
  { label: "vLLM", description: "or any OpenAI-compatible server", protocol: "openai", url: "http://localhost:8000" },
  { label: "llama-server", description: "from llama.cpp", protocol: "llama.cpp", url: "http://localhost:8080" },
  { label: "Ollama", protocol: "ollama", url: "http://localhost:11434" },
];
const ROLE_SETS: (readonly Role[])[] = [["chat", "agent"], ["completion"], ["chat"], ["agent"], ROLES];
const TITLE = "Connect to a server";

/** Has the user pick a server and one of its models. Nothing is saved until that has answered, and no code is sent. */
export async function connectToServer(active: ActiveModels, roles?: readonly Role[]): Promise<void> {
  const kind = await vscode.window.showQuickPick(KINDS, { title: TITLE, placeHolder: "The kind of server" });
  if (!kind) return;
  const address = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "Its address",
    value: serversInUse(active).find(({ protocol }) => protocol === kind.protocol)?.url ?? kind.url,
    ignoreFocusOut: true,
    validateInput: whyNoAddress,
  });
  if (address === undefined) return;

  const place = { protocol: kind.protocol, url: rootOf(address) };
  const names = await ask(active.keys, place, (server, signal) => server.listModels(signal));
  if (!names) return;
  const { host } = new URL(place.url);
  if (names.length === 0) throw new Error(`${host} has no models. Give it one, and connect again.`);
  const destination = leavesMachine(place.url) ? `. Code will leave this machine, for ${host}` : "";
  const picked = await vscode.window.showQuickPick(
    names.map((model) => ({ label: withoutIcons(model), model })),
    { title: TITLE, placeHolder: `The model${destination}`, ignoreFocusOut: true },
  );
  const choice = picked && { ...place, model: picked.model };
  const served = choice && (await ask(active.keys, choice, (server, signal) => server.describe(signal)));
  if (!served) return;
  // Nothing so far has said that a server on this machine passes this model's prompts on.
  const isUntold = served.leavesTo !== undefined && !leavesMachine(place.url);
  const chosenRoles = roles && !isUntold ? roles : await pickRoles(roles ? [roles] : ROLE_SETS, served.leavesTo);
  if (!chosenRoles) return;
  await saveModel(chosenRoles, serverName(choice));
  await active.refresh();
}

/** Replaces the key of a server that is in use. */
export async function setKey(active: ActiveModels): Promise<void> {
  const origins = [...new Set(serversInUse(active).map(({ url }) => new URL(url).origin))];
  if (origins.length === 0) return inform('No role is on a server. Run "Galerne: Connect to a Server".');
  const origin =
    origins.length === 1 ? origins[0] : await vscode.window.showQuickPick(origins, { title: "The key for" });
  const key = origin && (await active.keys.ask(origin));
  if (key) await active.keys.save(origin, key);
}

function whyNoAddress(text: string): string | undefined {
  try {
    rootOf(text);
  } catch (error) {
    return (error as Error).message;
  }
}

function serversInUse({ state }: ActiveModels): ServerChoice[] {
  return Object.values(state.models).flatMap((model) => (model.kind === "server" ? model.choice : []));
}

/** Asks the server, and the user for a key for as long as the server wants another. A key that works is kept. */
async function ask<T>(
  keys: ServerKeys,
  choice: ServerChoice,
  request: (server: Server, signal: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  const saved = await keys.get(choice.url);
  for (let key = saved; ;) {
    using server = await openServer({ ...choice, key, environment: networkEnvironment() });
    try {
      const title = `Galerne is asking ${new URL(choice.url).host}`;
      const answer = await cancellably(title, (signal) => request(server, signal));
      if (answer !== undefined && key !== saved) await keys.save(choice.url, key!);
      return answer;
    } catch (error) {
      if (!isKeyRefused(error as Error)) throw error;
      key = await keys.ask(choice.url, key !== undefined);
      if (key === undefined) return undefined;
    }
  }
}

async function pickRoles(sets: typeof ROLE_SETS, leavesTo: string | undefined): Promise<readonly Role[] | undefined> {
  const items = sets.map((roles) => ({
    roles,
    label: `For ${inWords(roles)}`,
    description:
      leavesTo && `code goes to ${leavesTo} ${roles.includes("completion") ? "as you type" : "when you ask"}`,
  }));
  return (await vscode.window.showQuickPick(items, { title: TITLE, placeHolder: "Use it", ignoreFocusOut: true }))
    ?.roles;
}
