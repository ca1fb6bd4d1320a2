import type { Gpu } from "../../kernels/gpu.ts";
import { Matrix, type RowSource } from "../../kernels/matrix.ts";
import { readFloats } from "../store/floats.ts";
import type { ModelFile } from "../store/model-file.ts";

/** Gives a forward pass its weights' buffers at once and fills them afterwards, while its kernels compile. */
export class Weights {
  private readonly matrices: Matrix[] = [];
  private readonly vectors: { buffer: GPUBuffer; read: () => Promise<Float32Array> }[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly file: ModelFile,
  ) {}

  matrix(name: string, ...sources: RowSource[]): Matrix {
    const matrix = new Matrix(this.gpu, name, sources);
    this.matrices.push(matrix);
    return matrix;
  }

  vector(name: string, length: number, read: () => Promise<Float32Array>): GPUBuffer {
    const buffer = this.gpu.storage(name, length * 4);
    this.vectors.push({ buffer, read });
    return buffer;
  }

  floats(name: string): GPUBuffer {
    const tensor = this.file.tensor(name);
    return this.vector(name, tensor.columns, () => readFloats(tensor));
  }

  norm(name: string): { gains: GPUBuffer; epsilon: number } {
    return { gains: this.floats(name), epsilon: this.file.config.epsilon };
  }

  async upload(onProgress: (fraction: number) => void): Promise<void> {
    for (const { buffer, read } of this.vectors) this.gpu.write(buffer, await read());
    let done = 0;
    for (const matrix of this.matrices) await matrix.upload((bytes) => onProgress((done += bytes) / this.file.bytes));
  }
}
