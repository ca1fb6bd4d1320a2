import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { AnswerView } from "../../extension/chat/panel-messages.ts";
import { counted } from "../../extension/text/wording.ts";
import { CopyButton, IconButton, Toolbar } from "../controls/buttons.tsx";
import { Icon, Spinner } from "../controls/icon.tsx";
import { Notice } from "../controls/notice.tsx";
import { Activity, Progress } from "../controls/progress.tsx";
import { send } from "../host.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { ask, isFollowing, isUnfinished, status } from "../state.ts";
import { speed } from "../wording.ts";
import { endingOf } from "./ending.ts";

interface Props {
  answer: AnswerView;
  question: string;
  index: number;
  isLast: boolean;
}

export function Answer({ answer, question, index, isLast }: Props): VNode {
  const { state, text, reasoning, links } = answer;
  const isBusy = isUnfinished(answer);
  const ending = endingOf(answer);
  return (
    <article class="answer" aria-label={`Answer ${index + 1}`} aria-busy={isBusy} data-state={state} tabIndex={-1}>
      {reasoning.trim() !== "" && (
        <Reasoning text={reasoning} turn={index} isGoing={state === "writing" && text === ""} />
      )}
      {text !== "" && <Markdown text={text} turn={index} links={links} isGrowing={state === "writing"} />}
      {state === "checking" && <Wait label="Checking" />}
      {isBusy && state !== "checking" && (text + reasoning).trim() === "" && <Wait label="Working" />}
      {ending && <Notice icon={ending.icon}>{ending.words}</Notice>}
      {!isBusy && (
        <div class="afterword">
          <Toolbar key={isLast} label="Answer">
            {text !== "" && <CopyButton label="Copy the answer" onClick={() => send({ type: "copy", text })} />}
            {/* An earlier one is asked again by editing its question, which says how much that removes. */}
            {isLast && <IconButton icon="refresh" label="Retry" onClick={() => ask(question, index)} />}
          </Toolbar>
          <Usage {...answer} />
        </div>
      )}
    </article>
  );
}

function Reasoning({ text, turn, isGoing }: { text: string; turn: number; isGoing: boolean }): VNode {
  const isOpen = useSignal(false);
  const toggle = (): void => {
    isOpen.value = !isOpen.value;
    // What unfolds is to be read from its start.
    if (isOpen.value && !isGoing) isFollowing.value = false;
  };
  return (
    <div class="reasoning">
      <button class="quiet-button" aria-expanded={isOpen.value} onClick={toggle}>
        <Icon name={isOpen.value ? "chevron-down" : "chevron-right"} />
        Reasoning
        {isGoing && <Spinner />}
      </button>
      {isOpen.value && <Markdown text={text} turn={turn} isGrowing={isGoing} />}
    </div>
  );
}

function Wait({ label }: { label: string }): VNode {
  const { progress } = status.value;
  return progress ? <Progress {...progress} /> : <Activity label={label} />;
}

function Usage({ model, usage = {} }: AnswerView): VNode {
  const { promptTokens, computedTokens, outputTokens, tokensPerSecond } = usage;
  const details = [
    model,
    promptTokens !== undefined && `Prompt: ${counted(promptTokens, "token")}`,
    computedTokens !== undefined && `Not in the cache: ${counted(computedTokens, "token")}`,
    outputTokens !== undefined && `Answer: ${counted(outputTokens, "token")}`,
  ];
  return (
    <small title={details.filter(Boolean).join("\n")}>
      <span class="clipped">{model}</span>
      {tokensPerSecond !== undefined && <span>{speed(tokensPerSecond)}</span>}
    </small>
  );
}
