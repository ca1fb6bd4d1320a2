import "./welcome.css";
import type { VNode } from "preact";
import type { Attachment, ModelView } from "../extension/chat/panel-messages.ts";
import { Icon, KIND_ICONS } from "./controls/icon.tsx";
import { Notice } from "./controls/notice.tsx";
import { Activity, Progress } from "./controls/progress.tsx";
import { send } from "./host.ts";
import { addToDraft, conversation, show, status } from "./state.ts";

const STARTERS: [Attachment["kind"], string][] = [
  ["selection", "Explain @selection"],
  ["problems", "How do I fix @problems?"],
  ["diff", "Review @diff"],
  ["repo", "How is @repo organised?"],
];

/** Stands in the place of a conversation that has no turn yet. */
export function Welcome(): VNode {
  const { model, progress } = status.value;
  if (!conversation.value || (model.state === "unknown" && !progress))
    return (
      <div class="welcome">
        <Activity label="Looking for a model" />
      </div>
    );
  return (
    <div class="welcome">
      <Icon name="comment-discussion" />
      <h1>{model.state === "ready" ? "Ask about your code" : "Set up a model"}</h1>
      {model.state === "ready" && <Starters />}
      {model.state === "missing" && <p>Galerne runs a model on this machine, so your code stays here.</p>}
      {progress ? <Progress {...progress} /> : model.state === "missing" && <SetUp {...model} />}
      {model.state === "ready" && model.isStarter && (
        <Notice icon="info">
          {model.name} is a tiny model for trying Galerne, and often wrong.{" "}
          <button class="link" onClick={() => send({ type: "chooseModel" })}>
            Choose a larger one
          </button>
        </Notice>
      )}
    </div>
  );
}

function Starters(): VNode {
  const start = (question: string): void => {
    addToDraft(question);
    show("chat");
  };
  return (
    <>
      <p>Type @ to add a file, a folder or a symbol to your question.</p>
      <div class="starters">
        {STARTERS.map(([kind, question]) => (
          <button class="chip" onClick={() => start(question)}>
            <Icon name={KIND_ICONS[kind]} />
            <span class="clipped">{question}</span>
          </button>
        ))}
      </div>
    </>
  );
}

export function SetUp({ offer, problem }: Extract<ModelView, { state: "missing" }>): VNode {
  return (
    <div class="set-up">
      {problem && <Notice icon="warning">{problem}</Notice>}
      {offer && (
        <>
          <button class="button" onClick={() => send({ type: "setUp" })}>
            Download {offer.name}
          </button>
          <small>
            {offer.size} · {offer.licence}
          </small>
        </>
      )}
      <button class={offer ? "button secondary" : "button"} onClick={() => send({ type: "chooseModel" })}>
        {offer ? "Use another model or a server" : "Choose a model or a server"}
      </button>
    </div>
  );
}
