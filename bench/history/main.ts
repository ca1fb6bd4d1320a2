// Times the list and the search of a large chat history. Its questions and answers are pieces of this project's docs.
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { History } from "../../extension/chat/history/history.ts";

const [CONVERSATIONS, TURNS] = [2000, 10];
const CHARACTERS = { question: 200, answer: 2000 };

const pages = (await readdir("docs")).filter((name) => name.endsWith(".md"));
const prose = (await Array.fromAsync(pages, (name) => readFile(join("docs", name), "utf8"))).join("");
let position = 0;

function nextText(length: number): string {
  position = (position + length) % (prose.length - length);
  return prose.slice(position, position + length);
}

async function fill(history: History): Promise<void> {
  for (let count = 0; count < CONVERSATIONS; count++) {
    const conversation = await history.begin();
    for (let index = 0; index < TURNS; index++) {
      const common = { turn: String(index), time: Date.now() };
      await conversation.add({ type: "question", ...common, text: nextText(CHARACTERS.question), replaces: [] });
      const text = nextText(CHARACTERS.answer);
      await conversation.add({ type: "answer", ...common, state: "done", text, reasoning: "", model: "" });
    }
  }
}

const home = await mkdtemp(join(tmpdir(), "galerne-"));
try {
  const history = new History(home, { roots: [] });
  await fill(history);
  console.log(`${CONVERSATIONS} conversations of ${TURNS} turns`);
  const queries = { "First list": "", "Later list": "", "A word in none": "zeppelin", "A word in all": "the" };
  for (const [name, query] of Object.entries(queries)) {
    const started = performance.now();
    const { length } = await history.list(query);
    console.log(`${name}: ${Math.round(performance.now() - started)} ms, ${length} found`);
  }
} finally {
  await rm(home, { recursive: true });
}
