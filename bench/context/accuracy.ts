import type { CacheType } from "../../engine/device.ts";
import { openGpu } from "../../engine/gpu/adapter.ts";
import { GpuDevice } from "../../engine/gpu/gpu-device.ts";
import type { ModelFile } from "../../engine/store/model-file.ts";
import { Readback } from "../../kernels/readback.ts";
import { mean } from "../completion/statistics.ts";

const CHUNK = 128;
/** The last positions of each chunk. */
const COMPARED = 32;

interface Prediction {
  logProbabilities: Float32Array;
  /** The token that follows in the text. */
  next: number;
}

/** How far the 8-bit cache moves the model's predictions of a text from those with the 16-bit one, on WebGPU. */
export async function measureAccuracy(file: ModelFile, ids: number[]): Promise<Record<string, string | number>> {
  const [exact, rough] = [await predict(file, "f16", ids), await predict(file, "q8", ids)];
  const divergences = exact.map(({ logProbabilities }, i) =>
    logProbabilities.reduce((sum, p, token) => sum + Math.exp(p) * (p - rough[i]!.logProbabilities[token]!), 0),
  );
  const perplexity = (all: Prediction[]): string =>
    Math.exp(-mean(all.map(({ logProbabilities, next }) => logProbabilities[next]!))).toFixed(4);
  return {
    positions: exact.length,
    "same likeliest token": exact.filter((it, i) => likeliest(it) === likeliest(rough[i]!)).length,
    "mean KL divergence": mean(divergences).toPrecision(2),
    "largest KL divergence": Math.max(...divergences).toPrecision(2),
    "perplexity, f16": perplexity(exact),
    "perplexity, q8": perplexity(rough),
  };
}

async function predict(file: ModelFile, cacheType: CacheType, ids: number[]): Promise<Prediction[]> {
  const gpu = await openGpu();
  const device = await GpuDevice.load(gpu, file, { context: ids.length, sequences: 1, cacheType });
  const readback = new Readback(gpu, device.logits);
  const { vocabulary } = file.config;
  const chunk = Math.min(CHUNK, device.maxBatch);
  const predictions: Prediction[] = [];
  for (let end = chunk; end < ids.length; end += chunk) {
    const position = end - chunk;
    await device.run({ sequence: 0, position, tokens: ids.slice(position, end), predictions: COMPARED });
    const logits = new Float32Array(await readback.read());
    for (let row = 0; row < COMPARED; row++) {
      const logProbabilities = logSoftmax(logits.subarray(row * vocabulary, (row + 1) * vocabulary));
      predictions.push({ logProbabilities, next: ids[end - COMPARED + row + 1]! });
    }
  }
  await device.dispose();
  return predictions;
}

function logSoftmax(logits: Float32Array): Float32Array {
  const highest = logits.reduce((a, b) => Math.max(a, b));
  const total = logits.reduce((sum, logit) => sum + Math.exp(logit - highest), 0);
  return logits.map((logit) => logit - highest - Math.log(total));
}

function likeliest({ logProbabilities }: Prediction): number {
  return logProbabilities.indexOf(logProbabilities.reduce((a, b) => Math.max(a, b)));
}
