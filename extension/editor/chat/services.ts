import type { Review } from "../../workspace/review.ts";
import type { ContextMirror } from "../context-mirror.ts";
import type { ActiveModels } from "../models/active-models.ts";
import type { EditorWorkspace } from "../workspace/editor-workspace.ts";

/** What the chat shares with the rest of the window. */
export interface ChatServices {
  models: ActiveModels;
  mirror: ContextMirror;
  workspace: EditorWorkspace;
  review: Review;
}
