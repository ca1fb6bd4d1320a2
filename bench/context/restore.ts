import { mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import prettyBytes from "pretty-bytes";
import { findHardware } from "../../engine/service/hardware.ts";
import { prepareLoad } from "../../engine/service/loaded-model.ts";
import type { DevicePreference } from "../../engine/service/protocol.ts";
import { timed } from "../gpu/measure/rounds.ts";

interface Turn {
  ms: number;
  computedTokens: number;
  token?: number;
}

/** The time to the first token of one prompt in a newly loaded model: with nothing saved, and then with what that saved. */
export async function measureRestore(
  path: string,
  device: DevicePreference,
  prompt: number[],
): Promise<Record<string, string | number | boolean>> {
  // Not the temporary folder, which may be in memory.
  const cacheFolder = await mkdtemp(".cache/bench/conversations-");
  const hardware = await findHardware(device);

  async function turn(): Promise<Turn> {
    const { load } = await prepareLoad({ name: path, path, hardware, cacheFolder });
    const model = await load(() => {});
    let token: number | undefined;
    const job = {
      prompt,
      maxTokens: 1,
      priority: "background",
      heal: false,
      signal: new AbortController().signal,
    } as const;
    const { ms, result } = await timed(() => model.decoder.generate({ ...job, onOutput: ({ id }) => (token = id) }));
    await model.dispose();
    return { ms, computedTokens: result.computedTokens, token };
  }

  try {
    const [prefill, restore] = [await turn(), await turn()];
    const sizes = await Array.fromAsync(await readdir(cacheFolder), (name) => stat(join(cacheFolder, name)));
    return {
      device: hardware.device,
      "on disk": prettyBytes(sizes.reduce((sum, { size }) => sum + size, 0)),
      "prefill, tokens computed": prefill.computedTokens,
      "prefill, ms": Math.round(prefill.ms),
      "restore, tokens computed": restore.computedTokens,
      "restore, ms": Math.round(restore.ms),
      "times faster": Math.round(prefill.ms / restore.ms),
      "same token": prefill.token === restore.token,
    };
  } finally {
    await rm(cacheFolder, { recursive: true });
  }
}
