import { openServer } from "../../providers/server-access.ts";
import { serverName, type ServerChoice } from "../../providers/server-name.ts";
import { leavesMachine } from "../../providers/servers/address.ts";
import type { Server } from "../../providers/servers/server.ts";
import { networkEnvironment } from "../settings.ts";
import type { ServerKeys } from "./server-keys.ts";

/** A server that could not be reached is not asked again on each keystroke. */
const RETRY_MS = 5000;

/** A role's model on a server. */
export class ServerModel {
  readonly kind = "server";
  readonly host: string;
  /** Where code goes, if it leaves this machine. */
  leavesTo?: string;
  private server?: Promise<Server>;
  private described?: Promise<Server>;

  constructor(
    readonly choice: ServerChoice,
    private readonly keys: ServerKeys,
    private readonly onDescribed: () => void,
  ) {
    this.host = new URL(choice.url).host;
    if (leavesMachine(choice.url)) this.leavesTo = this.host;
  }

  get name(): string {
    return serverName(this.choice);
  }

  get key(): string {
    return this.name;
  }

  /** Learns what the status item shows. Only a server on this machine is asked: it may pass requests on. */
  async inspect(): Promise<void> {
    if (this.leavesTo === undefined) await this.ready();
  }

  /** No code is sent before it is known where that goes. */
  ready(): Promise<Server> {
    this.server ??= this.keys
      .get(this.choice.url)
      .then((key) => openServer({ ...this.choice, key, environment: networkEnvironment() }));
    if (this.described) return this.described;
    this.described = this.server.then(async (server) => {
      this.leavesTo = (await server.describe()).leavesTo;
      this.onDescribed();
      return server;
    });
    this.described.catch(() => setTimeout(() => (this.described = undefined), RETRY_MS));
    return this.described;
  }

  dispose(): void {
    this.server?.then((server) => server.dispose()).catch(() => {});
  }
}
