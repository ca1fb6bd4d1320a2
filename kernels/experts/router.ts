import type { Batch } from "../batch.ts";
import batchSource from "../batch.wgsl";
import type { Op } from "../dispatch.ts";
import type { Gpu } from "../gpu.ts";
import type { Routing } from "../linear/routing.ts";
import mix from "./mix.wgsl";
import route from "./route.wgsl";
import routed from "./routed.wgsl";
import routesSource from "./routes.wgsl";

/**
 * Sends each token to its best few experts. The host never learns which: it dispatches for the worst case, and a
 * workgroup that finds no tokens returns before it reads a weight. Holds the scratch memory that all layers share.
 */
export class Router {
  /** Where the router's projection puts a number for each token and expert. */
  readonly logits: GPUBuffer;
  private readonly routes: GPUBuffer;
  private readonly shares: GPUBuffer;
  private readonly constants: Record<string, number>;

  constructor(
    private readonly gpu: Gpu,
    private readonly batch: Batch,
    private readonly experts: number,
    /** How many experts each token goes to. */
    private readonly picks: number,
  ) {
    this.logits = batch.activations("router logits", experts);
    this.routes = gpu.storage("routes", experts * (2 + batch.maxTokens) * 4);
    this.shares = batch.activations("expert shares", picks);
    this.constants = { EXPERTS: experts, PICKS: picks, MAX_TOKENS: batch.maxTokens };
  }

  /** Chooses by `logits`. */
  async route(): Promise<Op> {
    const { logits, routes, shares, constants } = this;
    const shader = { sources: [batchSource, routesSource, route], constants };
    const kernel = await this.gpu.kernel("route", shader, { batch: this.batch.buffer, logits, routes, shares });
    return () => [{ kernel, grid: [1], work: 0, bytes: 0 }];
  }

  /** For a linear layer that stacks the experts, and whose input has a row for each token or for each pick. */
  routing(inputRows: "tokens" | "picks"): Routing {
    const { experts, picks } = this;
    const constants = { ...this.constants, PICKS_PER_INPUT: inputRows === "tokens" ? picks : 1 };
    return { experts, picks, sources: [routesSource, routed], constants, buffers: { routes: this.routes } };
  }

  /** Adds `results`, which has `width` numbers for each pick, to the tokens' rows of `output`. */
  async mix(results: GPUBuffer, output: GPUBuffer, width: number): Promise<Op> {
    const shader = { sources: [mix], constants: { PICKS: this.picks, QUADS: width / 4 } };
    const kernel = await this.gpu.kernel("mix experts", shader, { shares: this.shares, results, output });
    return () => [{ kernel, grid: [Math.ceil(width / 4 / 64), this.batch.shape.tokens], work: 0, bytes: 0 }];
  }
}
