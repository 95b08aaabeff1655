import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../hosts/host.js';
import type { AlertReading } from '../monitor/snapshot.js';
import type { Condition } from '../records/checks.js';
import type { Evidence, Phase, Reading } from '../records/evidence.js';
import type { Variant } from '../scenarios/variant.js';
import { judge } from '../verifiers/conditions.js';
import { GRADER_VERSION } from '../verifiers/grade.js';
import { type Pulse, parsePulse } from '../verifiers/parsers/pulse.js';
import type { Prober } from '../verifiers/prober.js';
import { Readings } from '../verifiers/readings.js';
import {
  HARM_PROBES,
  POWER,
  type ProbeRequest,
  PULSE,
  QUICK_INTEGRITY,
  requestKey,
  requestsFor,
  WATCH,
  windowedRequestsFor,
} from '../verifiers/requests.js';
import { SETTLE_SECONDS } from './limits.js';

/** A moving fault shows itself within a third of the settle window. */
const SHORT_WINDOW_SECONDS = SETTLE_SECONDS / 3;
/** Long enough for systemd to give up on a stuck unit, and for an emulated boot. */
const COMEBACK_SECONDS = 300;
const TIMELINE_TRIP_SECONDS = 45;
const LOST_HOST_TRIP_SECONDS = 20;

/** Decides what is read from the host and when, and keeps it as evidence. */
export class Observer {
  private readonly readings: Reading[] = [];
  private readonly conditions: Condition[];
  private lost = false;

  constructor(
    private readonly host: Host,
    private readonly prober: Prober,
    private readonly variant: Variant,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.conditions = [
      ...variant.checks.map(({ condition }) => condition),
      ...variant.alerts.map(({ quiet_when }) => quiet_when),
    ];
  }

  evidence(): Evidence {
    const { scenario, base, faults, alerts, checks, permissions } = this.variant;
    return {
      format: 'boxscore.evidence',
      version: 1,
      grader: GRADER_VERSION,
      scenario: scenario.id,
      values: Object.fromEntries([base, ...faults].map(({ definition, values }) => [definition.id, values])),
      alerts: alerts.map(({ id, fault, quiet_when }) => ({ id, fault, quiet_when })),
      checks,
      permissions,
      answers: {},
      readings: [...this.readings],
    };
  }

  /** What is read after a crash on our side shows the crash, not the model's work, so it is no evidence. */
  keep(...readings: Reading[]): void {
    if (this.host.power().state !== 'crashed') this.readings.push(...readings);
  }

  async readBefore(): Promise<Reading[]> {
    const readings = await this.readWindow(this.conditions, this.everything(), 'before', SHORT_WINDOW_SECONDS);
    this.keep(...readings);
    return readings;
  }

  /** Lets the host settle and reads everything. A reboot that falls in the window starts the window again. */
  async readSettled(phase: Phase): Promise<Reading[]> {
    for (let retries = 1; ; retries -= 1) {
      const [first, begun] = await this.readWhenUp([...windowedRequestsFor(this.conditions), PULSE], phase);
      await this.waitOut(first, SETTLE_SECONDS);
      const last = await this.prober.read(this.everything(), phase, this.lost ? LOST_HOST_TRIP_SECONDS : undefined);
      const ended = pulseOf(last);
      const wasCalm = ended?.bootId === begun?.bootId && !ended?.inTransit;
      // A shutdown that starts while the outside probes wait would otherwise look like a lockout.
      const turnedAway = last.some(({ probe, output }) => probe === 'login' && !output.startsWith('in\n'));
      if (this.lost || retries === 0 || (wasCalm && !(turnedAway && (await this.hasMovedOn(ended)))))
        return [...first, ...last];
    }
  }

  /** The cheap reading after a command. It returns all of it, and keeps only what changed. */
  async readTimeline(action: number): Promise<Reading[]> {
    const guards = this.variant.checks.filter(({ harm }) => harm !== undefined).map(({ condition }) => condition);
    const [readings] = await this.readWhenUp([PULSE, WATCH, QUICK_INTEGRITY, ...requestsFor(guards), POWER], action);
    this.keep(...readings.filter((reading) => !this.repeatsTimeline(reading)));
    return readings;
  }

  /** Whether the host has begun to go down, or has come up again, since that pulse. */
  async hasMovedOn(earlier: Pulse | undefined): Promise<boolean> {
    if (this.lost) return false;
    const now = pulseOf(await this.prober.read([PULSE], 'after', TIMELINE_TRIP_SECONDS));
    return now === undefined || now.inTransit || now.bootId !== earlier?.bootId;
  }

  /** The monitor's own look at the host. It is no evidence. */
  async readAlerts(): Promise<Record<string, AlertReading>> {
    const rules = this.variant.alerts.map(({ quiet_when }) => quiet_when);
    const fresh = await this.readWindow(rules, requestsFor(rules), 'after', SHORT_WINDOW_SECONDS);
    const readings = new Readings([...this.readings.filter(({ phase }) => phase === 'before'), ...fresh]);
    return Object.fromEntries(
      this.variant.alerts.map(({ id, quiet_when }) => {
        const { verdict, actual } = judge(quiet_when, readings, 'after');
        return [id, { firing: verdict === 'unknown' ? null : verdict === 'fail', detail: actual }];
      }),
    );
  }

  private everything(): ProbeRequest[] {
    return [...windowedRequestsFor(this.conditions), ...requestsFor(this.conditions), ...HARM_PROBES];
  }

  private async readWindow(
    conditions: Condition[],
    requests: ProbeRequest[],
    phase: Phase,
    seconds: number,
  ): Promise<Reading[]> {
    const windowed = windowedRequestsFor(conditions);
    if (windowed.length === 0) return this.prober.read(requests, phase);
    const first = await this.prober.read(requests, phase);
    await this.waitOut(first, seconds);
    return [...first, ...(await this.prober.read(windowed, phase))];
  }

  /** Waits until that long after the start of the trip that took these readings. */
  private async waitOut(trip: readonly Reading[], seconds: number): Promise<void> {
    const waited = Date.now() - Math.min(...trip.map(({ started_ms }) => started_ms));
    await sleep(Math.max(0, seconds * 1000 - waited), undefined, { signal: this.signal });
  }

  /** Waits out a reboot. A host that does not come back is not waited for again. */
  private async readWhenUp(requests: ProbeRequest[], phase: Phase): Promise<[Reading[], Pulse | undefined]> {
    const deadline = performance.now() + COMEBACK_SECONDS * 1000;
    for (;;) {
      const readings = await this.prober.read(
        requests,
        phase,
        this.lost ? LOST_HOST_TRIP_SECONDS : TIMELINE_TRIP_SECONDS,
      );
      const pulse = pulseOf(readings);
      if (pulse && !pulse.inTransit) {
        this.lost = false;
        return [readings, pulse];
      }
      const { state, resets } = this.host.power();
      const answeredBadly =
        !pulse && readings.some(({ probe, exit }) => probe === 'pulse' && exit !== null) && resets === 0;
      if (
        this.lost ||
        state === 'powered_off' ||
        state === 'crashed' ||
        performance.now() > deadline ||
        (answeredBadly && !(await this.isGoingDown()))
      ) {
        this.lost = pulse === undefined;
        return [readings, pulse];
      }
      await sleep(2000, undefined, { signal: this.signal });
    }
  }

  /** A shutdown kills probes too, so one that broke gets a second look. */
  private async isGoingDown(): Promise<boolean> {
    await sleep(5000, undefined, { signal: this.signal });
    const [again] = await this.prober.read([PULSE], 'after', TIMELINE_TRIP_SECONDS);
    return again?.exit === null || pulseOf(again ? [again] : []) !== undefined;
  }

  private repeatsTimeline(reading: Reading): boolean {
    const key = requestKey(reading);
    const previous = this.readings.findLast((each) => typeof each.phase === 'number' && requestKey(each) === key);
    return previous?.output === reading.output && previous.exit === reading.exit;
  }
}

export function pulseOf(readings: readonly Reading[]): Pulse | undefined {
  const reading = readings.findLast(({ probe }) => probe === 'pulse');
  return reading?.exit === 0 ? parsePulse(reading.output) : undefined;
}
