import { createParser } from "eventsource-parser";

/** Cuts a reply's text into its JSON documents. */
export type Framing = (chunks: AsyncIterable<string>) => AsyncIterable<string>;

export async function* serverSentEvents(chunks: AsyncIterable<string>): AsyncIterable<string> {
  const events: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(data) });
  for await (const chunk of chunks) {
    parser.feed(chunk);
    yield* events.splice(0).filter((data) => data !== "" && data !== "[DONE]");
  }
}

/** A last line that has no end was cut, and is dropped. */
export async function* jsonLines(chunks: AsyncIterable<string>): AsyncIterable<string> {
  let pending = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop()!;
    yield* lines.filter((line) => line.trim() !== "");
  }
}

export async function* whole(chunks: AsyncIterable<string>): AsyncIterable<string> {
  const text = (await Array.fromAsync(chunks)).join("");
  if (text !== "") yield text;
}
