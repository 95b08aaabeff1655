import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const SAMPLE_MILLISECONDS = 500;
/** The controller's own work leaves no core wholly idle. */
const IDLE_SHARE = 0.7;

/** Resolves once a core has stood idle for a moment, as it does while a model thinks elsewhere or a host settles. */
export async function idleCore(signal: AbortSignal): Promise<void> {
  const idleMilliseconds = (): number => cpus().reduce((sum, { times }) => sum + times.idle, 0);
  for (;;) {
    const [start, before] = [performance.now(), idleMilliseconds()];
    await sleep(SAMPLE_MILLISECONDS, undefined, { signal });
    if (idleMilliseconds() - before >= IDLE_SHARE * (performance.now() - start)) return;
  }
}
