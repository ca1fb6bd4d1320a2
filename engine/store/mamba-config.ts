import { commonKeys, readKeys, refuseFeatures, size } from "./gguf-keys.ts";
import type { Metadata } from "./gguf-reader.ts";
import { typed, type TypedMetadata } from "./gguf-writer.ts";
import type { MambaConfig } from "./model-config.ts";

const hyperparameters = commonKeys.extend({
  "ssm.inner_size": size,
  // The name is left over from Mamba-1. It holds the number of heads.
  "ssm.time_step_rank": size,
  "ssm.state_size": size,
  "ssm.group_count": size,
  "ssm.conv_kernel": size,
});

export function readMambaConfig(metadata: Metadata, known: Pick<MambaConfig, "name" | "vocabulary">): MambaConfig {
  const keys = readKeys(metadata, "mamba2.", hyperparameters, "its metadata");
  const config: MambaConfig = {
    ...known,
    architecture: "mamba2",
    layers: keys.block_count,
    width: keys.embedding_length,
    epsilon: keys["attention.layer_norm_rms_epsilon"],
    trainedContext: keys.context_length,
    inner: keys["ssm.inner_size"],
    heads: keys["ssm.time_step_rank"],
    stateSize: keys["ssm.state_size"],
    groups: keys["ssm.group_count"],
    convWidth: keys["ssm.conv_kernel"],
  };
  const { width, inner, heads, groups, stateSize, convWidth } = config;
  refuseFeatures({
    [`${heads} heads on a width of ${inner}`]: inner % heads !== 0,
    [`${heads} heads in ${groups} groups`]: heads % groups !== 0,
    [`states of size ${stateSize}`]: stateSize % 16 !== 0 || stateSize > 256,
    [`a convolution over ${convWidth} tokens`]: convWidth > 16,
    "a width that is no multiple of 16": width % 16 !== 0 || inner % 16 !== 0,
  });
  return config;
}

export function mambaKeys(config: MambaConfig): TypedMetadata {
  return {
    feed_forward_length: typed("UINT32", 0),
    "attention.head_count": typed("UINT32", 0),
    "ssm.inner_size": typed("UINT32", config.inner),
    "ssm.time_step_rank": typed("UINT32", config.heads),
    "ssm.state_size": typed("UINT32", config.stateSize),
    "ssm.group_count": typed("UINT32", config.groups),
    "ssm.conv_kernel": typed("UINT32", config.convWidth),
  };
}
