import katex from "katex";

/** A macro can double its argument with each call, which KaTeX's limit on expansions does not bound. The last three log. */
const PROGRAMMING = /\\([gex]?def|(future)?let|(new|renew|provide)command|global|long|(err)?message|show)(?![a-z])/i;
/** KaTeX makes as many columns as `alignat` asks for, so an environment must be named plainly, and that number small. */
const BOUNDLESS = /\\begin(?!\s*\{[a-z]+\*?\})|\{align(ed)?at\*?\}(?!\s*\{\d\})(?<!\\end\{\w+\*?\})/i;
/** Of elements. A browser's time to lay out nested tables grows steeply. */
const DEEPEST = 80;

/** Undefined for TeX that is wrong, or that could keep the page busy. */
export function typeset(tex: string, displayMode: boolean): Element | undefined {
  if (PROGRAMMING.test(tex) || BOUNDLESS.test(tex)) return undefined;
  const holder = document.createElement("span");
  try {
    katex.render(tex, holder, { displayMode, trust: false, strict: "ignore", maxSize: 20 });
  } catch {
    return undefined;
  }
  return nestsDeeper(holder, DEEPEST) ? undefined : holder.firstElementChild!;
}

function nestsDeeper(element: Element, depth: number): boolean {
  return depth < 0 || [...element.children].some((child) => nestsDeeper(child, depth - 1));
}
