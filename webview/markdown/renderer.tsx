import { h, type ComponentChildren } from "preact";
import { CodeBlock } from "./code/code-block.tsx";
import { revealed } from "./code/hidden-characters.tsx";
import { Formula } from "./formula/formula.tsx";
import { FileLink, splitterFor, WebLink } from "./links.tsx";
import type { Tree } from "./parse.ts";

/** What surrounds a tree. */
type Within = "top" | "block" | "cell" | "link";

/** Makes elements of parsed Markdown. What a model wrote only ever becomes text, and `WebLink`'s target. */
export class Renderer {
  /** Preact skips a node that it has seen before. */
  private readonly views = new WeakMap<Tree, ComponentChildren>();
  private readonly splitAtLinks: (text: string) => string[];

  constructor(
    private readonly turn: number,
    private readonly links: readonly string[],
    private readonly isGrowing: boolean,
  ) {
    this.splitAtLinks = splitterFor(links);
  }

  render(trees: Tree[], within: Within = "top"): ComponentChildren[] {
    return trees.map((tree) => {
      if (!this.views.has(tree)) this.views.set(tree, this.viewOf(tree, within));
      return this.views.get(tree);
    });
  }

  private viewOf(tree: Tree, within: Within): ComponentChildren {
    const { type, tag, content, info, markup } = tree.token;
    const inner = (now = within): ComponentChildren => this.render(tree.children, now === "top" ? "block" : now);
    // A list or a quotation has one direction, that of its first letter.
    const dir = within === "top" ? "auto" : undefined;
    switch (type) {
      case "inline":
        return inner();
      case "text":
        return this.words(content, within);
      case "softbreak":
      case "hardbreak":
        return <br />;
      case "code_inline":
        return <code dir="ltr">{within === "link" ? revealed(content) : this.linked(content, revealed)}</code>;
      case "fence":
      case "code_block": {
        const state = !tree.isOpen ? "whole" : this.isGrowing ? "growing" : "unfinished";
        return <CodeBlock code={content} info={info.trim()} turn={this.turn} state={state} />;
      }
      case "formula":
      case "display_formula":
        return <Formula tex={content} source={markup} isDisplay={type === "display_formula"} />;
      case "link_open":
      case "image":
        return within === "link" ? inner() : this.link(tree, inner("link"));
      case "heading_open":
        return h(tag, { class: "heading", dir }, inner());
      case "ordered_list_open":
        return h(tag, { start: tree.token.attrGet("start") ?? 1, dir }, inner());
      case "table_open":
        return h("div", { class: "table", dir }, h(tag, null, inner()));
      case "th_open":
      case "td_open":
        return h(tag, { class: /left|center|right/.exec(`${tree.token.attrGet("style")}`)?.[0] }, inner("cell"));
      default:
        return h(tag, { dir }, type === "hr" ? undefined : inner());
    }
  }

  private words(text: string, within: Within): ComponentChildren {
    if (within === "link") return text;
    // Markdown has no other way to break a line in a table.
    const lines = within === "cell" ? text.split(/<br ?\/?>/) : [text];
    return lines.flatMap((line, index) => [...(index > 0 ? [<br />] : []), ...this.linked(line, (part) => part)]);
  }

  private linked(text: string, view: (part: string) => ComponentChildren): ComponentChildren[] {
    return this.splitAtLinks(text).map((part, index) =>
      index % 2 === 0 ? view(part) : <FileLink link={part}>{view(part)}</FileLink>,
    );
  }

  /** An image is a link to it. */
  private link(tree: Tree, children: ComponentChildren): ComponentChildren {
    const target = String(tree.token.attrGet("href") ?? tree.token.attrGet("src"));
    const text = tree.children.map(textOf).join("");
    const link = [target, text].find((name) => this.links.includes(name));
    if (link !== undefined && !/^https?:/i.test(target))
      return <FileLink link={link}>{text === "" ? link : children}</FileLink>;
    return (
      <WebLink target={target} text={text}>
        {children}
      </WebLink>
    );
  }
}

function textOf({ token, children }: Tree): string {
  return children.length > 0 ? children.map(textOf).join("") : token.content;
}
