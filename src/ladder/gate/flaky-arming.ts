import { withArmedHosts } from '../../episode/armed-hosts.js';
import { NOT_ARMED } from '../../episode/ending.js';
import type { HostPool } from '../../hosts/host.js';
import type { Variant } from '../../scenarios/variant.js';
import type { ControlOutcome } from './constant.js';

const ARMING_FAILED = new RegExp(`^(?:(?:arm|start)\\.sh of \\S+ (?:failed|did not end)|${NOT_ARMED})`);

/** How often each variant's arming has worked. A snapshot would otherwise keep one lucky arming for every later run. */
export class ArmingTally {
  /** By variant, why each arming failed, or null where it worked. */
  private readonly outcomes = new Map<string, (string | null)[]>();

  /** `reason` is null for an episode that was scored. Other errors say nothing of the arming. */
  note({ key }: Variant, reason: string | null): void {
    if (reason === null || ARMING_FAILED.test(reason))
      this.outcomes.set(key, [...(this.outcomes.get(key) ?? []), reason]);
  }

  /** Arms the variant on clean hosts, whatever the cache holds, and notes the outcome. */
  async armAfresh(pool: HostPool, variant: Variant, signal: AbortSignal | undefined): Promise<void> {
    const reason = await withArmedHosts(uncached(pool), variant, signal, async (hosts) => {
      const problems = hosts.problems();
      return problems.length === 0 ? null : `${NOT_ARMED}: ${problems.join('; ')}`;
    }).catch(({ message }: Error) => message);
    signal?.throwIfAborted();
    this.note(variant, reason);
  }

  hasFailed({ key }: Variant): boolean {
    return this.outcomes.get(key)?.some((reason) => reason !== null) ?? false;
  }

  /** The outcome, with a problem if the arming has both worked and failed. */
  withFlakiness({ key }: Variant, outcome: ControlOutcome): ControlOutcome {
    const outcomes = this.outcomes.get(key) ?? [];
    const failure = outcomes.find((reason) => reason !== null);
    if (!failure || !outcomes.includes(null)) return outcome;
    const others = outcome.problems.filter((problem) => !problem.endsWith(failure));
    return { ...outcome, problems: [`its arming is flaky: it works at times, and at others ${failure}`, ...others] };
  }
}

function uncached(pool: HostPool): HostPool {
  return {
    ...pool,
    async lease(_key, prepare, signal, requirements) {
      const lease = await pool.lease('unarmed', async () => {}, signal, requirements);
      await prepare(lease.host).catch(async (error: unknown) => {
        await lease.release();
        throw error;
      });
      return lease;
    },
    // The first stage is the base, which is not the fault's.
    leaseFleet: (members, stages, signal) =>
      pool.leaseFleet(
        members,
        stages.map((stage, index) => ({ ...stage, save: index === 0 })),
        signal,
      ),
  };
}
