import { randomInt } from "node:crypto";
import * as vscode from "vscode";
import type { Question } from "./answer.ts";

const NO_PARAMETERS = { type: "object", properties: {} };

/** Options that are meant for other providers are passed over. */
export function optionsOf(
  { tools = [], toolMode, modelOptions = {} }: vscode.ProvideLanguageModelChatResponseOptions,
  maxOutputTokens: number,
): Omit<Question, "messages"> {
  const mustCall = toolMode === vscode.LanguageModelChatToolMode.Required;
  if (mustCall && tools.length === 0) throw new Error("The request requires a call, and offers no tool. Offer one.");

  function option(name: string, least: number, otherwise: number): number {
    const value: unknown = modelOptions[name] ?? otherwise;
    if (typeof value === "number" && value >= least) return value;
    throw new Error(`The model option ${name} is ${JSON.stringify(value)}. Give a number of at least ${least}.`);
  }
  return {
    mustCall,
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parameters: { ...(inputSchema ?? NO_PARAMETERS) },
    })),
    maxTokens: Math.min(Math.floor(option("max_tokens", 1, maxOutputTokens)), maxOutputTokens),
    sampling: { temperature: option("temperature", 0, 0), seed: option("seed", 0, randomInt(2 ** 31)) },
  };
}
