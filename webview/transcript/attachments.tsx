import type { VNode } from "preact";
import type { TurnView } from "../../extension/chat/panel-messages.ts";
import { counted } from "../../extension/text/wording.ts";
import { Icon, KIND_ICONS } from "../controls/icon.tsx";
import { Notice } from "../controls/notice.tsx";
import { send } from "../host.ts";
import { short } from "../wording.ts";

export function Attachments({ attachments, turn }: Pick<TurnView, "attachments"> & { turn: number }): VNode {
  return (
    <>
      <div class="attachments" role="group" aria-label="Sent with the question">
        {attachments.map((attachment, index) => (
          <Chip {...attachment} onClick={() => send({ type: "showAttachment", turn, index })} />
        ))}
      </div>
      {attachments.map(
        ({ label, notice }) =>
          notice && <Notice icon="warning">{notice.includes(label) ? notice : `${label}: ${notice}`}</Notice>,
      )}
    </>
  );
}

function Chip({ kind, label, tokens, onClick }: TurnView["attachments"][number] & { onClick: () => void }): VNode {
  const isSent = tokens > 0;
  return (
    <button
      class="chip"
      aria-label={`${label}, ${isSent ? `${short(tokens)} tokens` : "not sent"}`}
      title={isSent ? `Show what was sent of ${label}: ${counted(tokens, "token")}` : label}
      disabled={!isSent}
      onClick={onClick}
    >
      <Icon name={KIND_ICONS[kind]} />
      <span class="clipped">{label}</span> <small>{isSent ? short(tokens) : "not sent"}</small>
    </button>
  );
}
