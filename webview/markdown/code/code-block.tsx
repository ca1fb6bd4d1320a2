import "./code.css";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { CopyButton, IconButton, Toolbar } from "../../controls/buttons.tsx";
import { send } from "../../host.ts";
import { revealed } from "./hidden-characters.tsx";
import { Highlighter, type Span } from "./highlighter.ts";
import { languageOf } from "./languages.ts";

/** The editor gives these a colour of their own, and highlight.js does not tell them from other keywords. */
const FLOW =
  /^(if|el(se|if)|for|while|do|loop|switch|match|case|break|continue|return|yield|await|try|catch|except|finally|throw|raise|with|import|export|from)$/;

interface Props {
  code: string;
  info: string;
  turn: number;
  /** "unfinished" is a block that the answer ended in. */
  state: "whole" | "growing" | "unfinished";
}

export function CodeBlock({ code, info, turn, state }: Props): VNode {
  const language = languageOf(info);
  const highlighter = useMemo(() => new Highlighter(language), [language]);
  const isGrowing = state === "growing";
  const act = (action: "copy" | "insert" | "apply") => () => send({ type: "code", action, code, info, turn });
  // A last line of backticks is about to become the closing fence.
  const shown = isGrowing && /\n *`+$/.test(code.slice(-12)) ? code.slice(0, code.lastIndexOf("\n") + 1) : code;
  return (
    <div class="code-block" dir="ltr" role="group" aria-label={language ? `Code in ${language}` : "Code"}>
      <div class="caption">
        <span class="clipped">
          {revealed(info)}
          {state === "unfinished" && <em> unfinished</em>}
        </span>
        <Toolbar label="Code">
          <IconButton icon="diff" label="Apply as a diff" word="Apply" isDisabled={isGrowing} onClick={act("apply")} />
          <IconButton icon="insert" label="Insert at the cursor" isDisabled={isGrowing} onClick={act("insert")} />
          <CopyButton label="Copy the code" onClick={act("copy")} />
        </Toolbar>
      </div>
      <pre>{highlighter.piecesOf(shown).map(viewOf)}</pre>
    </div>
  );
}

/** Preact skips a node that it has seen before. */
const views = new WeakMap<Span[], VNode>();

function viewOf(piece: Span[]): VNode {
  if (!views.has(piece)) {
    const spans = piece.map(({ text, scope }) => (
      <span class={scope === "hljs-keyword" && FLOW.test(text) ? "hljs-keyword flow" : scope}>{revealed(text)}</span>
    ));
    views.set(piece, <code>{spans}</code>);
  }
  return views.get(piece)!;
}
