import { z } from "zod";
import { quoted, refuseFeatures } from "../gguf-keys.ts";
import type { MambaConfig } from "../model-config.ts";

/** Nothing in the model bounds its context, and this is what llama.cpp's converter writes. */
const CONTEXT = 2 ** 20;

const size = z.uint32().positive();

/** Mamba-2's config.json. What it leaves out has the default that transformers gives it. */
export const mambaKeys = z.object({
  num_hidden_layers: size,
  hidden_size: size,
  vocab_size: size.max(2 ** 20),
  expand: size.default(2),
  head_dim: size.default(64),
  state_size: size.default(128),
  n_groups: size.default(8),
  conv_kernel: size.default(4),
  layer_norm_epsilon: z.number().positive().default(1e-5),
  hidden_act: z.string().default("silu"),
  use_bias: z.boolean().default(false),
  use_conv_bias: z.boolean().default(true),
  // Its writers spell infinity in several ways, none of them a finite number.
  time_step_limit: z.tuple([z.number(), z.unknown()]).nullish(),
});

export function toMambaConfig(keys: z.infer<typeof mambaKeys>): MambaConfig {
  const inner = keys.expand * keys.hidden_size;
  const [lowest, highest] = keys.time_step_limit ?? [0];
  refuseFeatures({
    [`the activation ${quoted(keys.hidden_act)}`]: !["silu", "swish"].includes(keys.hidden_act),
    "biases on its projections": keys.use_bias,
    "a convolution without a bias": !keys.use_conv_bias,
    "limits on the time step": lowest > 0 || Number.isFinite(highest),
    [`heads of size ${keys.head_dim} on a width of ${inner}`]: inner % keys.head_dim !== 0,
  });
  return {
    architecture: "mamba2",
    layers: keys.num_hidden_layers,
    width: keys.hidden_size,
    vocabulary: keys.vocab_size,
    epsilon: keys.layer_norm_epsilon,
    trainedContext: CONTEXT,
    inner,
    heads: inner / keys.head_dim,
    stateSize: keys.state_size,
    groups: keys.n_groups,
    convWidth: keys.conv_kernel,
  };
}
