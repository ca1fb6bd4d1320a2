import type { ComponentChildren, VNode } from "preact";
import { escaped } from "../../extension/text/pattern.ts";
import { onKeys } from "../controls/keys.ts";
import { send } from "../host.ts";

interface Props {
  /** As the model wrote it. */
  target: string;
  /** The link's words, with no style. */
  text: string;
  children: ComponentChildren;
}

/** Only the web can be linked to, and the host is in sight. VS Code opens such a link, after asking about a new host. */
export function WebLink({ target, text, children }: Props): VNode {
  const url = /^https?:\/\//i.test(target) ? URL.parse(target) : null;
  if (!url) return <>{text === "" ? target : children}</>;
  const showsHost = text === url.origin || (text.startsWith(`${url.origin}/`) && /^[!-~]+$/.test(text));
  return (
    <a href={url.href} title={url.href}>
      {children}
      {!showsHost && (
        <span class="host">
          {" "}
          <bdi>({url.host})</bdi>
        </span>
      )}
    </a>
  );
}

/** It has no `href`, which VS Code would follow. */
export function FileLink({ link, children }: { link: string; children: ComponentChildren }): VNode {
  const open = (): void => send({ type: "openFile", link });
  return (
    <a role="link" tabIndex={0} title={`Open ${link}`} onClick={open} onKeyDown={onKeys({ Enter: open })}>
      {children}
    </a>
  );
}

/** Splits a text around each of `links` that is no part of a longer name, so that those have the odd indices. */
export function splitterFor(links: readonly string[]): (text: string) => string[] {
  if (links.length === 0) return (text) => [text];
  const names = links.toSorted((a, b) => b.length - a.length).map(escaped);
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_./\\\\-])(${names.join("|")})(?!\\.?[\\p{L}\\p{N}_/\\\\-])`, "u");
  return (text) => text.split(pattern);
}
