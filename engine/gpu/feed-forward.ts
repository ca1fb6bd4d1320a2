import type { Op } from "../../kernels/dispatch.ts";
import { Router } from "../../kernels/experts/router.ts";
import { addTo, gateOnto, storeTo, swigluTo } from "../../kernels/linear/epilogue.ts";
import { linear, type Linear } from "../../kernels/linear/linear.ts";
import type { RowSource } from "../../kernels/matrix.ts";
import { interleave } from "../../kernels/row-order.ts";
import type { TransformerConfig } from "../store/model-config.ts";
import type { Workbench } from "./workbench.ts";

/** Gives the operations that add one block's feed-forward network to the residual stream. */
export type FeedForward = (block: string) => Promise<Op>[];

/** x += down(silu(gate x) * up x) */
export function dense(bench: Workbench, { feedForward }: TransformerConfig, x: GPUBuffer): FeedForward {
  const { gpu, file, weights, batch } = bench;
  const hidden = batch.activations("hidden", feedForward);
  return (block) => {
    const tensor = (name: string): RowSource => file.tensor(`${block}ffn_${name}.weight`);
    const normed = { input: x, norm: weights.norm(`${block}ffn_norm.weight`) };
    return [
      ...swiglu(bench, [tensor("gate")], [tensor("up")], hidden).map((layer) => ({ ...normed, ...layer })),
      { input: hidden, matrix: weights.matrix("down", tensor("down")), epilogue: addTo(x) },
    ].map((layer) => linear(gpu, batch, layer));
  };
}

/** Mixtral: the same in each of the experts that a router picks for the token, weighted by a softmax over those. */
export function mixture(bench: Workbench, config: TransformerConfig, x: GPUBuffer): FeedForward {
  const { gpu, file, weights, batch } = bench;
  const { count, used } = config.experts!;
  const router = new Router(gpu, batch, count, used);
  const hidden = batch.activations("hidden", used * config.feedForward);
  const results = batch.activations("expert results", used * config.width);
  const project = (layer: Linear): Promise<Op> => linear(gpu, batch, layer);
  return (block) => {
    const experts = (name: string): RowSource[] => file.experts(`${block}ffn_${name}_exps.weight`);
    const normed = { input: x, norm: weights.norm(`${block}ffn_norm.weight`) };
    const scores = weights.matrix("router", file.tensor(`${block}ffn_gate_inp.weight`));
    const down = weights.matrix("down", ...experts("down"));
    return [
      project({ ...normed, matrix: scores, epilogue: storeTo(router.logits) }),
      router.route(),
      ...swiglu(bench, experts("gate"), experts("up"), hidden).map((layer) =>
        project({ ...normed, ...layer, routing: router.routing("tokens") }),
      ),
      project({ input: hidden, matrix: down, epilogue: storeTo(results), routing: router.routing("picks") }),
      router.mix(results, x, config.width),
    ];
  };
}

/** The layers that leave silu(gate) * up in `hidden`: one, unless some gate differs in format from its up. */
function swiglu(
  { weights }: Workbench,
  gates: RowSource[],
  ups: RowSource[],
  hidden: GPUBuffer,
): Pick<Linear, "matrix" | "epilogue">[] {
  if (gates.every(({ format }, i) => format === ups[i]!.format)) {
    const matrix = weights.matrix("gate-up", ...gates.map((gate, i) => interleave(gate, ups[i]!)));
    return [{ matrix, epilogue: swigluTo(hidden) }];
  }
  return [
    { matrix: weights.matrix("up", ...ups), epilogue: storeTo(hidden) },
    { matrix: weights.matrix("gate", ...gates), epilogue: gateOnto(hidden) },
  ];
}
