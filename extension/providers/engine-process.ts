import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, statSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { explain } from "../../engine/explain.ts";
import type { StartReport } from "../../engine/service/protocol.ts";
import { engineAddress } from "./engine-address.ts";

const LARGEST_LOG_BYTES = 2 ** 20;

/** Finds the user's engine process, or starts it. */
export class EngineProcess {
  readonly log: string;
  private readonly script: string;

  /** `runtime` is the folder that holds the engine's script and its Node. */
  constructor(
    private readonly runtime: string,
    readonly home: string,
  ) {
    this.log = join(home, "engine.log");
    this.script = join(runtime, "engine.js");
  }

  async connect(): Promise<Socket> {
    const cannotStart = (error: unknown): never => {
      throw explain("Cannot start the engine", error);
    };
    const address = await engineAddress(this.home, this.script).catch(cannotStart);
    return open(address).catch(async () => {
      const { error } = await this.start(address).catch(cannotStart);
      if (error) throw new Error(error);
      return open(address).catch(cannotStart);
    });
  }

  private async start(address: string): Promise<StartReport> {
    // Never `process.execPath`: in desktop VS Code that is Electron, where Dawn cannot read results back.
    const node = join(this.runtime, process.platform === "win32" ? "node.exe" : "node");
    const isLong = (statSync(this.log, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG_BYTES;
    const log = openSync(this.log, isLong ? "w" : "a", 0o600);
    const engine = spawn(node, ["--use-system-ca", this.script, this.home, address], {
      cwd: this.home,
      // The editor's options for its own Node, such as a debugger's preload, are not meant for this one.
      env: { ...process.env, NODE_OPTIONS: undefined, ELECTRON_RUN_AS_NODE: undefined },
      stdio: ["ignore", log, log, "ipc"],
      detached: true,
      windowsHide: true,
    });
    closeSync(log);
    try {
      return await new Promise<StartReport>((resolve, reject) => {
        engine.once("message", resolve).once("error", reject);
        engine.once("disconnect", () => reject(new Error(`it ended at once. See ${this.log}`)));
      });
    } finally {
      if (engine.connected) engine.disconnect();
      engine.unref();
    }
  }
}

async function open(address: string): Promise<Socket> {
  const socket = connect(address);
  await once(socket, "connect");
  return socket;
}
