/**
 * Loads data at an interval while the page is visible, with one request at a time.
 * @template Data
 * @param {object} options
 * @param {number} options.intervalMs
 * @param {AbortSignal} options.signal ends the polling
 * @param {() => Promise<Data>} options.load
 * @param {(data: Data) => void} options.show
 * @param {(error: unknown) => void} options.fail
 * @param {(isAskedFor: boolean) => Promise<void>} [options.ready] resolves when the outcome may be shown
 * @returns {() => void} a function that loads again at once, and drops any answer that is on its way
 */
export function poll({ intervalMs, signal, load, show, fail, ready }) {
  let latest = 0;
  let timer = 0;

  /** @param {boolean} isAskedFor */
  async function run(isAskedFor) {
    clearTimeout(timer);
    if (signal.aborted || (document.hidden && !isAskedFor)) return;
    const turn = ++latest;
    const deliver = await load().then(
      (data) => () => show(data),
      (error) => () => fail(error),
    );
    await ready?.(isAskedFor);
    if (signal.aborted || turn !== latest) return;
    timer = setTimeout(() => run(false), intervalMs);
    deliver();
  }

  document.addEventListener("visibilitychange", () => run(false), { signal });
  run(true);
  return () => void run(true);
}
