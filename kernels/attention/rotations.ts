export interface Rotary {
  /** The angle by which each pair of dimensions turns from one position to the next. */
  frequencies: readonly number[];
  /** Multiplies queries and keys. */
  gain: number;
  /** Multiplies queries alone. */
  queryScale(position: number): number;
}

/** What rope.wgsl reads. Angles are taken here in f64: WGSL bounds the error of sin and cos only between -π and π. */
export function rotations(rotary: Rotary, start: number, tokens: number): Float32Array {
  const { frequencies, gain } = rotary;
  const table = new Float32Array(tokens * frequencies.length * 4);
  for (let position = start, at = 0; position < start + tokens; position++) {
    const scale = rotary.queryScale(position);
    for (const frequency of frequencies) {
      const cosine = gain * Math.cos(position * frequency);
      const sine = gain * Math.sin(position * frequency);
      table[at++] = scale * cosine;
      table[at++] = scale * sine;
      table[at++] = cosine;
      table[at++] = sine;
    }
  }
  return table;
}
