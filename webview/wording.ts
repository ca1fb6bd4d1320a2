const PLAIN = new Intl.NumberFormat("en");
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** "1 token", "1,200 tokens". */
export function counted(count: number, noun: string): string {
  return `${PLAIN.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** "950", "1.2K". */
export function short(count: number): string {
  return SHORT.format(count);
}

export function speed(tokensPerSecond: number): string {
  return `${tokensPerSecond.toFixed(tokensPerSecond < 10 ? 1 : 0)} tok/s`;
}
