// Adds turns to a conversation as a window would, and prints each question once its answer has been saved.
import { writeSync } from "node:fs";
import { Exchange } from "../../extension/chat/exchange.ts";
import { History } from "../../extension/chat/history/history.ts";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";

const [home, root, id, name, turns, bytes] = process.argv.slice(2);
const workspace = new DiskWorkspace([root]);
const conversation = await new History(home, workspace).open(id);
const provider = {
  contextSize: async () => 1000,
  countTokens: async () => 100,
  chat: async (_, onPart) => (onPart({ kind: "text", text: "é".repeat(bytes / 2) }), { finish: "end" }),
};
const options = { workspace, mentions: { attach: async () => [] }, model: async () => ({ name, provider }) };
writeSync(1, "ready\n");
await new Promise((resolve) => process.stdin.once("data", resolve));
for (let turn = 0; turn < turns; turn++) {
  await new Exchange(conversation, `${name}${turn}`, options).ended;
  writeSync(1, `${name}${turn}\n`);
}
