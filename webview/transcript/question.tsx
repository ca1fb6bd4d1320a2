import { useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TurnView } from "../../extension/chat/panel-messages.ts";
import { counted } from "../../extension/text/wording.ts";
import { QuestionBox } from "../composer/question-box.tsx";
import { CopyButton, IconButton, Toolbar } from "../controls/buttons.tsx";
import { send } from "../host.ts";
import { ask, conversation, edit, editing, show } from "../state.ts";
import { Attachments } from "./attachments.tsx";

type Props = Pick<TurnView, "question" | "attachments"> & { index: number };

export function Question({ question, attachments, index }: Props): VNode {
  const isEditing = useComputed(() => editing.value === index);
  return (
    <article class="question" aria-label={`Question ${index + 1}`} tabIndex={-1}>
      {isEditing.value ? (
        <Editor question={question} index={index} />
      ) : (
        <div class="asked">
          <Toolbar label="Question">
            <IconButton icon="edit" label="Edit the question" onClick={() => edit(index)} />
            <CopyButton label="Copy the question" onClick={() => send({ type: "copy", text: question })} />
          </Toolbar>
          <div class="bubble" dir="auto">
            {question}
          </div>
        </div>
      )}
      {attachments.length > 0 && <Attachments attachments={attachments} turn={index} />}
    </article>
  );
}

function Editor({ question, index }: Omit<Props, "attachments">): VNode {
  const text = useSignal(question);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current!.focus(), []);

  const canSend = (): boolean => text.value.trim() !== "";
  const resend = (): void => void (canSend() && ask(text.value.trim(), index));
  const cancel = (): void => {
    editing.value = undefined;
    show("chat");
  };
  const later = conversation.value!.turns.length - index - 1;
  return (
    <QuestionBox label="Edit the question" text={text} box={box} onSubmit={resend} keys={() => ({ Escape: cancel })}>
      <small>{later > 0 && `Removes ${counted(later, "later turn")}`}</small>
      <IconButton icon="close" label="Cancel" shortcut="Escape" onClick={cancel} />
      <IconButton icon="arrow-up" label="Resend" shortcut="Enter" isDisabled={!canSend()} onClick={resend} />
    </QuestionBox>
  );
}
