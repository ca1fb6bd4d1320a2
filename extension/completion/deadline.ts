/** The answer if it comes in time. A late or failed one is done without, as all that is asked this way is optional. */
export async function within<T>(ms: number, answer: Promise<T> | undefined): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, ms, undefined)));
  return Promise.race([answer?.catch(() => undefined), late]).finally(() => clearTimeout(timer));
}
