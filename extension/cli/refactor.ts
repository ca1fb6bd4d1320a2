import type { ReplyPart } from "../../engine/service/protocol.ts";
import { WorkspaceContext } from "../context/workspace-context.ts";
import { messageOf } from "../providers/reply.ts";
import type { Action } from "../refactor/actions.ts";
import { explain } from "../refactor/explain.ts";
import { focusOn, propose, subjectOf, type Site } from "../refactor/refactor.ts";
import type { Subject, Work } from "../refactor/work.ts";
import { DiskWorkspace } from "../workspace/disk/disk-workspace.ts";
import type { Proposal } from "../workspace/review.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { replyWriter } from "./chat-output.ts";
import { forTerminal, patchOf } from "./patch.ts";
import type { Session } from "./session.ts";
import { tell } from "./terminal.ts";

interface RefactorOptions {
  instruction?: string;
  write?: boolean;
}

export async function refactorCommand(
  session: Session,
  action: Action,
  place: string,
  options: RefactorOptions,
): Promise<void> {
  const { instruction = "", write = false } = options;
  if (action === "edit" && instruction.trim() === "") throw new Error("Say what to change, with --instruction.");
  if (action === "explain" && write) throw new Error("An explanation changes no file. Leave out --write.");
  const workspace = new DiskWorkspace([await session.realRoot()]);
  const site = await siteAt(place, workspace);
  const context = new WorkspaceContext(session.runtime, { onNotice: tell });
  try {
    const focus = await focusOn({ context }, workspace, site, action);
    const work = { provider: await session.provider("chat"), context, onNotice: tell };
    if (action === "explain")
      await printExplanation(session, work, await subjectOf(work, workspace, focus), instruction);
    else await deliver(session, workspace, await propose(work, workspace, focus, { action, instruction }), write);
  } finally {
    context.dispose();
  }
}

async function siteAt(place: string, workspace: Workspace): Promise<Site> {
  const [, file, from, to] = /^(.+):([1-9]\d*)(?:-([1-9]\d*))?$/s.exec(place) ?? [];
  if (file === undefined || Number(to) < Number(from)) {
    throw new Error(`"${place}" is not a place. Give FILE:FROM-TO, or FILE:LINE for its function, counted from 1.`);
  }
  const lines = { first: Number(from) - 1, last: Number(to ?? from) - 1 };
  return { path: await workspace.resolve(file), lines, isSelection: to !== undefined };
}

async function deliver(
  session: Session,
  workspace: Workspace,
  proposal: Proposal | undefined,
  write: boolean,
): Promise<void> {
  const patch = proposal ? await patchOf(workspace, proposal) : Buffer.alloc(0);
  const { warning = null } = proposal ?? {};
  const written = write && proposal !== undefined && warning === null;
  if (written) await workspace.apply([proposal]);

  const file = proposal ? workspace.nameOf(proposal.path) : null;
  session.stream("");
  if (session.options.json) session.print({ file, diff: patch.toString(), warning, written }, "");
  else process.stdout.write(process.stdout.isTTY ? forTerminal(patch) : patch);
  if (write && warning)
    throw new Error(`${file} was not written. ${warning} To take it anyway, pipe the diff to git apply.`);
  if (session.options.json) return;
  if (!proposal) console.error("The model changed nothing.");
  else if (warning) tell(warning);
}

async function printExplanation(session: Session, work: Work, subject: Subject, question: string): Promise<void> {
  const parts: ReplyPart[] = [];
  const write = replyWriter(session);
  const reply = await explain(work, subject, question, (part) => {
    if (part.kind !== "call") write(part.kind, part.text);
    parts.push(part);
  });
  session.print({ text: messageOf(parts).text, ...reply }, "");
  if (reply.finish === "limit" && !session.options.json)
    console.error("The explanation was cut short. Select less code.");
}
