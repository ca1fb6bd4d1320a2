import { setTimeout as sleep } from "node:timers/promises";
import type { Answer, Client } from "../clients/client.ts";
import type { Visit } from "./script.ts";
import type { Keystroke } from "./typist.ts";

/** How long the typist rests after a run's last answer, before the next jump. */
const REST_MS = 500;

/** Times are in milliseconds. A request that the next keystroke cancelled has no answer. */
export interface Exchange {
  keystroke: Keystroke;
  pressedAt: number;
  answer?: Answer & { at: number };
}

/** Types a visit in real time. Only the last key's answer is waited for, so that every keystroke's wait has an end. */
export async function replay({ cursor, keystrokes }: Visit, client: Client): Promise<Exchange[]> {
  const exchanges: Exchange[] = [];
  const requests: Promise<void>[] = [];
  const failures: unknown[] = [];
  let request = new AbortController();
  let due = performance.now();
  client.moved(cursor);

  for (const keystroke of keystrokes) {
    await sleep(Math.max(0, (due += keystroke.gapMs) - performance.now()));
    const exchange: Exchange = { keystroke, pressedAt: performance.now() };
    exchanges.push(exchange);
    request.abort();
    const { signal } = (request = new AbortController());
    client.edit?.(cursor.path, keystroke.edit);
    requests.push(
      client.suggest(keystroke.cursor, signal).then(
        (answer) => void (exchange.answer = { ...answer, at: performance.now() }),
        (error: unknown) => void (signal.aborted || failures.push(error)),
      ),
    );
  }
  await Promise.all(requests);
  if (failures.length > 0) throw failures[0];
  await sleep(REST_MS);
  return exchanges;
}
