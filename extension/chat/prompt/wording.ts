// All that Galerne itself says to a chat model, but for moderation.

export const SYSTEM_PROMPT = `You are Galerne, a programming assistant in the user's editor. Be accurate and brief. \
A question may follow code from the user's workspace. You see nothing else and can run nothing, so say what is missing \
rather than guess. Write Markdown, and name places in code as path:line. When code belongs in a file, put the language \
and the file's path after the opening fence, as in \`\`\`python src/app.py, and write out each changed function whole.`;

export const SAFETY_PROMPT = `Help with care, respect and honesty. Be as useful as you can without putting anyone at \
risk. Write nothing that is harmful, unethical or prejudiced, and keep your answers fair and constructive.`;

export const SAFETY_ADDED = `A rule for the rest of this conversation: ${SAFETY_PROMPT}`;
export const SAFETY_WITHDRAWN = "The user has switched off the earlier rule on careful and harmless answers.";

export const INSTRUCTIONS_REPLACED = "The repository's instructions have changed. These replace the earlier ones.";
export const INSTRUCTIONS_WITHDRAWN = "The repository's earlier instructions no longer apply.";

export const ATTACHMENT_LEFT_OUT = "(An attachment stood here. It is no longer available.)";

export function alteredProposal(file: string, isWhole: boolean): string {
  const diff = isWhole ? "The diff" : "The start of the diff";
  return `I altered your code before I applied it to ${file}. ${diff} from your version to mine:`;
}
