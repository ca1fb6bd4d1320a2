import "katex/dist/katex.css";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { inTurn } from "./in-turn.ts";
import { typeset } from "./typeset.ts";

interface Props {
  tex: string;
  /** With its delimiters. It is what shows if the formula cannot be typeset. */
  source: string;
  isDisplay: boolean;
}

export function Formula({ tex, source, isDisplay }: Props): VNode {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const target = element.current!;
    target.replaceChildren(source);
    return inTurn(() => target.replaceChildren(typeset(tex, isDisplay) ?? source));
  }, [source]);
  return <span ref={element} class={isDisplay ? "formula display" : "formula"} dir="ltr" />;
}
