import { adapterName, openGpu, requestAdapter } from "../../../engine/gpu/adapter.ts";
import type { Deadline } from "../deadline.ts";
import { measureBandwidth } from "../measure/bandwidth.ts";

export interface AdapterFacts {
  name: string;
  software: boolean;
  features: string[];
}

export async function* describeAdapter(): AsyncGenerator<AdapterFacts> {
  const adapter = await requestAdapter();
  const features = [...adapter.features].sort();
  yield { name: adapterName(adapter), software: adapter.info.isFallbackAdapter, features };
}

export async function* bandwidth(input: { software: boolean; deadline: Deadline }): AsyncGenerator<number> {
  const [bytes, passes] = input.software ? [2 ** 27, 1] : [2 ** 30, 32];
  yield await measureBandwidth(await openGpu(), bytes, passes, input.deadline);
}
