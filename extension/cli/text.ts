import type { Output } from "../../engine/service/protocol.ts";
import { readText } from "./input.ts";
import type { Session } from "./session.ts";

export async function tokenizeCommand(session: Session): Promise<void> {
  const { model } = await session.choice("any");
  const ids = await session.engine.tokenize(model, await readText());
  session.print({ ids }, ids.join(" "));
}

export async function generateCommand(
  session: Session,
  { maxTokens, temperature, seed }: { maxTokens: number; temperature: number; seed: number },
): Promise<void> {
  const provider = await session.provider("any");
  const outputs: Output[] = [];
  const request = { prompt: await readText(), maxTokens, sampling: { temperature, seed } };
  const generation = await provider.generate(request, (output) => {
    outputs.push(output);
    session.stream(output.text);
  });
  session.print(
    { text: outputs.map(({ text }) => text).join(""), ids: outputs.flatMap(({ id }) => id ?? []), ...generation },
    "",
  );
}
