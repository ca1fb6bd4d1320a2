import { InvalidArgumentError } from "commander";

export function numberFrom(least: number): (text: string) => number {
  return (text) => {
    if (text.trim() !== "" && Number.isFinite(Number(text)) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a number of at least ${least}.`);
  };
}

export function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) < 2 ** 32) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${2 ** 32 - 1}.`);
  };
}
