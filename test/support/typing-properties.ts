import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Constraint } from "../../engine/decode/constraint.ts";
import { heal } from "../../engine/decode/healing.ts";
import { TokenTable } from "../../engine/decode/token-table.ts";
import { EncodingCache } from "../../engine/text/encoding-cache.ts";
import type { Tokenizer } from "../../engine/text/tokenizer.ts";
import { hole, scriptedModel } from "./scripted-model.ts";
import { bytesOf, SEEDED, texts } from "./tokenizer-properties.ts";

const CODE = `import { readFile } from "node:fs/promises";

/** Größe in € for the naïve reader: 大小, 🙂. */
export async function totalSize(paths: string[], limit = 1024): Promise<number> {
  const buffers = await Promise.all(paths.map((path) => readFile(path)));
  if (buffers.length === 0 || limit <= 0) throw new RangeError(\`No files in \${paths}\`);
  return buffers.reduce((sum, { byteLength }) => sum + byteLength, 0);
}

class Inventory:
    def __init__(self, items=None):
        self._items = dict(items or {})

    def remove(self, name, count=1):
        if self._items.get(name, 0) < count:
            raise KeyError(f"{name!r} isn't in stock: 在庫がありません")
        self._items[name] -= count

func (s *Server) Close() error {\r
\tfor _, conn := range s.conns {\r
\t\tif err := conn.Close(); err != nil {\r
\t\t\treturn fmt.Errorf("close: %w", err)\r
\t\t}\r
\t}\r
}\r
`;

/** Declares the tests of healing and of a keystroke's cost that must pass with every tokenizer and prompt format. */
export function testTyping(tokenizer: Tokenizer, formats: string[]): void {
  const table = new TokenTable(tokenizer);
  const characters = [...CODE];
  const cuts = characters.map((_, length) => characters.slice(0, length).join(""));

  test("at any cut of code, healing loses no byte and nearly always lets the model write the natural tokens", () => {
    const encode = (text: string) => [tokenizer.vocabulary.eos!, ...tokenizer.encode(text)];
    const natural = encode(CODE);
    const leadsThere = (tokens: readonly number[]) => tokens.every((token, i) => token === natural[i]);
    const counts = { unhealed: 0, healed: 0, removed: 0 };
    for (const prompt of cuts.map(encode)) {
      const { tokens, owed } = heal(table, prompt);
      expect(owed).toBe(bytesOf(tokenizer, prompt.slice(tokens.length)));
      counts.removed += prompt.length - tokens.length;
      if (leadsThere(prompt)) counts.unhealed++;
      if (!leadsThere(tokens)) continue;
      counts.healed++;
      let constraint = Constraint.of(table, owed);
      for (let i = tokens.length, mask; (mask = constraint.mask()); i++) {
        expect(mask.includes(natural[i])).toBe(true);
        constraint = constraint.after(table.bytes(natural[i])!)!;
      }
    }
    expect(counts.unhealed / cuts.length).toBeLessThan(0.5);
    // A later merge can undo an earlier one, so only taking off whole words would make this certain.
    expect(counts.healed / cuts.length).toBeGreaterThan(0.995);
    expect(counts.removed / cuts.length).toBeLessThan(1.5);
  });

  test("healed bytes never reach the output, even when tokens split a character", async () => {
    // This model takes the first allowed token, which is often a single byte.
    const { request } = scriptedModel(tokenizer);
    for (const typed of ["x = 'é", "# 大", "# 🙂", "# 在庫", "# \u{20bb7}", " ", "\t", "a\r\n"]) {
      const { text, finish } = await request({ prompt: hole({ prefix: "a = 1\n", typed }), names: ["Größe𠮷"] });
      expect({ text, finish }).toEqual({ text: "Größe𠮷", finish: "end" });
    }
  });

  test("a text has the same tokens when its start comes from the cache", async () => {
    const cache = new EncodingCache(tokenizer);
    const agrees = (stable: string, typed: string) => {
      expect(cache.encodeJoined(stable, typed)).toEqual(tokenizer.encode(stable + typed));
    };
    for (const cut of cuts) agrees(cut, CODE.slice(cut.length, cut.length + 9));
    await fc.assert(fc.property(texts(tokenizer), texts(tokenizer), agrees), SEEDED);
  });

  test.each([...formats.map((name) => [name, 4096] as const), ...formats.map((name) => [name, 1400] as const)])(
    "a keystroke costs what was typed, in a %s prompt with a context of %i",
    async (name, context) => {
      const { request, format } = scriptedModel(tokenizer, { context, isCodestral: name === "mistral" });
      expect(format.name).toBe(name);
      const files = [{ path: "other.ts", text: CODE.repeat(2) }];
      const gap = hole({ files, prefix: CODE.repeat(3), suffix: CODE });
      const ahead = await request({ prompt: gap, maxTokens: 0, ahead: true });
      expect(ahead.computedTokens).toBeGreaterThan(400);
      expect(ahead.promptTokens < format.encode(gap).length - 100).toBe(context < 4096);

      using encode = vi.spyOn(tokenizer, "encode");
      const lines = "for path in self.paths:\n    total += os.stat(path).st_size  # Größe";
      const costs = [];
      for (let length = 0; length <= lines.length; length++) {
        costs.push((await request({ prompt: { ...gap, typed: lines.slice(0, length) } })).computedTokens);
      }
      costs.sort((a, b) => a - b);
      expect(costs[costs.length >> 1]).toBe(1);
      expect(costs.at(-1)).toBeLessThanOrEqual(4);
      expect(Math.max(...encode.mock.calls.map(([text]) => text.length))).toBeLessThan(200);
    },
  );
}
