const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const RELATIVE = new Intl.RelativeTimeFormat("en");
const DATE = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

/** "3 hours ago", or the date after a week. */
export function age(time: number): string {
  const passed = Date.now() - time;
  if (passed < MINUTE) return "just now";
  if (passed < HOUR) return RELATIVE.format(-Math.floor(passed / MINUTE), "minute");
  if (passed < DAY) return RELATIVE.format(-Math.floor(passed / HOUR), "hour");
  return passed < 7 * DAY ? RELATIVE.format(-Math.floor(passed / DAY), "day") : DATE.format(time);
}
