import { hostname } from "node:os";
import * as vscode from "vscode";
import { leavesMachine } from "../../providers/servers/address.ts";
import { inform } from "./notices.ts";

const PREFIX = "key for ";

/** Servers' keys, each bound to a scheme, a host and a port. A changed address never gets the old one's key. */
export class ServerKeys {
  readonly onDidChange: vscode.Event<unknown>;

  constructor(private readonly secrets: vscode.SecretStorage) {
    this.onDidChange = (listener) => secrets.onDidChange(listener);
  }

  async get(url: string): Promise<string | undefined> {
    return this.secrets.get(secretName(url));
  }

  async save(url: string, key: string): Promise<void> {
    await this.secrets.store(secretName(url), key);
  }

  /** Asks for a key, without saving it. */
  async ask(url: string, wasRefused: boolean = false): Promise<string | undefined> {
    const { origin, protocol } = new URL(url);
    const exposure =
      protocol === "http:" && leavesMachine(url) ? " Over http, it crosses the network unencrypted." : "";
    const key = await vscode.window.showInputBox({
      title: wasRefused ? `${origin} refused that key` : `The key for ${origin}`,
      prompt: `It is kept in VS Code's secret storage, and sent only there.${exposure}`,
      password: true,
      ignoreFocusOut: true,
    });
    return key?.trim() || undefined;
  }

  async forget(): Promise<void> {
    const origins = (await this.secrets.keys()).flatMap((name) => name.split(PREFIX)[1] ?? []);
    if (origins.length === 0) return void inform("Galerne holds no server's key.");
    const origin = await vscode.window.showQuickPick(origins, { title: "Forget the key for" });
    if (origin === undefined) return;
    await this.secrets.delete(PREFIX + origin);
    void inform(`Galerne has forgotten the key for ${origin}.`);
  }
}

/** Local and remote windows share their secrets, and each has its own `localhost`. */
function secretName(url: string): string {
  const machine = vscode.env.remoteName && !leavesMachine(url) ? ` on ${hostname()}` : "";
  return PREFIX + new URL(url).origin + machine;
}
