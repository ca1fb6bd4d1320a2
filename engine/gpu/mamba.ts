import { addTo, storeTo } from "../../kernels/linear/epilogue.ts";
import { linear } from "../../kernels/linear/linear.ts";
import { Mixer } from "../../kernels/mamba/mixer.ts";
import type { MambaConfig } from "../store/model-config.ts";
import { RecurrentMemory } from "./recurrent-memory.ts";
import type { Blocks, Workbench } from "./workbench.ts";

/** Mamba-2: each block is a projection, a convolution, a scan, a gated norm and a projection back. */
export function mamba(bench: Workbench, config: MambaConfig, x: GPUBuffer): Blocks {
  const { gpu, file, weights, batch } = bench;
  const mixer = new Mixer(gpu, batch, config);
  const memory = new RecurrentMemory(gpu, config, mixer, bench.options.sequences);

  const body = memory.layers.flatMap((states, layer) => {
    const block = `blk.${layer}.`;
    return [
      linear(gpu, batch, {
        input: x,
        norm: weights.norm(`${block}attn_norm.weight`),
        matrix: weights.matrix("in", file.tensor(`${block}ssm_in.weight`)),
        epilogue: storeTo(mixer.projected),
      }),
      mixer.over(states, {
        taps: weights.floats(`${block}ssm_conv1d.weight`),
        bias: weights.floats(`${block}ssm_conv1d.bias`),
        dt_bias: weights.floats(`${block}ssm_dt.bias`),
        a: weights.floats(`${block}ssm_a`),
        d: weights.floats(`${block}ssm_d`),
        gains: weights.floats(`${block}ssm_norm.weight`),
      }),
      linear(gpu, batch, {
        input: mixer.output,
        matrix: weights.matrix("out", file.tensor(`${block}ssm_out.weight`)),
        epilogue: addTo(x),
      }),
    ];
  });
  return { body, memory };
}
