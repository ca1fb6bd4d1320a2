import type { Mentions } from "../chat/mentions/mention.ts";
import { WorkspaceMentions } from "../chat/mentions/workspace-mentions.ts";
import { WorkspaceContext } from "../context/workspace-context.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { tell } from "./terminal.ts";

/** The workspace is indexed only if a mention needs that. Until `dispose`, its worker keeps the process alive. */
export function terminalMentions(workspace: Workspace, runtime: string): { mentions: Mentions; dispose(): void } {
  let started: WorkspaceContext | undefined;
  const start = (): WorkspaceContext => {
    const context = new WorkspaceContext(runtime, { onNotice: tell });
    void context.setRoots([...workspace.roots]);
    return context;
  };
  const mentions = new WorkspaceMentions({ workspace, context: () => (started ??= start()) });
  return { mentions, dispose: () => started?.dispose() };
}
