// Ctrl-Z and a sleeping laptop suspend this process. Nothing announces either, so a heartbeat finds the gaps.

const HEARTBEAT_MS = 500;
/** Shorter stalls happen on any busy machine. */
const SHORTEST_GAP_MS = 3000;

export interface Suspensions {
  /** How often this process has been suspended. */
  count: number;
  /** How many of those times the whole machine slept, and its VMs with it. */
  machineSleeps: number;
}

const seen: Suspensions = { count: 0, machineSleeps: 0 };
let last = { monotonic: performance.now(), wall: Date.now() };
let suspendedMs = 0;

function heartbeat(): void {
  const now = { monotonic: performance.now(), wall: Date.now() };
  const gap = now.monotonic - last.monotonic;
  // Linux stops the monotonic clock while the machine sleeps.
  const hasSlept = now.wall - last.wall - gap > SHORTEST_GAP_MS;
  if (gap > SHORTEST_GAP_MS) suspendedMs += gap;
  if (gap > SHORTEST_GAP_MS || hasSlept) seen.count += 1;
  if (hasSlept) seen.machineSleeps += 1;
  last = now;
}
setInterval(heartbeat, HEARTBEAT_MS).unref();

export function suspensions(): Suspensions {
  heartbeat();
  return { ...seen };
}

/** Like `performance.now()`, but it stands still while this process is suspended. */
export function awakeMs(): number {
  heartbeat();
  return last.monotonic - suspendedMs;
}

/** Like `setTimeout`, in awake time. It returns the function that cancels it. */
export function setAwakeTimeout(callback: () => void, milliseconds: number, clock: () => number = awakeMs): () => void {
  const due = clock() + milliseconds;
  const check = (): void => {
    const left = due - clock();
    if (left > 0) timer = setTimeout(check, left);
    else callback();
  };
  let timer = setTimeout(check, milliseconds);
  return () => clearTimeout(timer);
}

/** Gives `work` a signal that aborts after that much awake time. */
export async function withAwakeTimeout<Result>(
  milliseconds: number,
  work: (timeout: AbortSignal) => Promise<Result>,
  clock: () => number = awakeMs,
): Promise<Result> {
  const timeout = new AbortController();
  const cancel = setAwakeTimeout(
    () => timeout.abort(new DOMException('Timed out', 'TimeoutError')),
    milliseconds,
    clock,
  );
  return work(timeout.signal).finally(cancel);
}

/** Repeats a measurement that a suspension interrupted, because its timeouts and rates would be wrong. */
export async function withoutSuspension<Result>(
  measure: () => Promise<Result>,
  discard?: (result: Result) => void,
): Promise<Result> {
  for (let tries = 1; tries <= 5; tries += 1) {
    const before = suspensions().count;
    const result = await measure();
    if (suspensions().count === before) return result;
    discard?.(result);
  }
  throw new Error('boxscore was suspended each time that it tried to read the host');
}
