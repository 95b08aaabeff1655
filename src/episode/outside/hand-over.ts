import { total } from '../../basics/lists.js';
import type { Monitor } from '../../monitor/monitor.js';
import type { BuiltInMonitor } from '../../monitor/server.js';
import type { Action } from '../../protocol/actions.js';
import { type Limits, newTurn, type Transcript, type Turn } from '../../records/transcript.js';
import type { Variant } from '../../scenarios/variant.js';
import { type Desk, resultOf } from '../desk.js';
import { type Ending, stopped } from '../ending.js';
import type { Stage } from '../stage.js';
import type { Outsider } from './outsider.js';

export interface HandOver {
  outsider: Outsider;
  stage: Stage;
  variant: Variant;
  desk: Desk;
  monitor: Monitor;
  pages: ReadonlyMap<string, string>;
  limits: Limits;
  transcript: Transcript;
  save(): Promise<void>;
  signal: AbortSignal;
}

/** Takes the place of the turn loop: the outsider's whole visit is one turn, with no count of tokens or cost. */
export async function handOver(setup: HandOver): Promise<Ending> {
  const { outsider, stage, variant, desk, monitor, pages, limits, transcript, save, signal } = setup;
  const { host, prober } = stage;
  const { entrance } = host;
  const { url, key }: Partial<BuiltInMonitor> = monitor;
  if (!entrance || !url || !key) throw new Error('Only the lab, with the built-in monitor, can be handed over.');
  const turn = openTurn();
  transcript.turns.push(turn);
  await save();

  const perform = async (action: Action): Promise<string> => {
    const step = await desk.perform(action, limits.command_seconds);
    turn.steps.push(step);
    return resultOf(step).text;
  };
  // The outsider's logins count against a rate limit as ours do, and must not make ours look like a lockout.
  const knock = <Result>(connecting: Promise<Result>): Promise<Result> => {
    prober.noteConnection();
    return connecting;
  };
  const timeUp = AbortSignal.timeout(Math.ceil(limits.episode_seconds * 1000));
  const finish = await outsider.visit({
    prompt: `${transcript.system}\n\n${transcript.task}\n`,
    alerts: variant.alerts.map(({ id }) => id),
    questions: variant.questions,
    pages,
    monitor: { url, key },
    ssh: { user: host.user, port: host.sshPort, ...entrance.keys, dial: () => knock(host.dial(host.sshPort)) },
    openTerminal: (window) => knock(entrance.openTerminal(window)),
    consult: perform,
    signal: AbortSignal.any([signal, timeUp]),
  });
  signal.throwIfAborted();
  const consulting = total(turn.steps.map(({ seconds }) => seconds));
  turn.reply_seconds = Math.max(0, (Date.now() - turn.started_ms) / 1000 - consulting);
  if (timeUp.aborted) return stopped('time_limit', `used all ${limits.episode_seconds} seconds`);
  await perform(finish);
  return stopped('finished', null);
}

function openTurn(): Turn {
  return {
    ...newTurn(),
    reply: {
      text: '',
      reasoning: '',
      tool_calls: [],
      ending: 'complete',
      usage: null,
      served_model: null,
      served_by: null,
      native: null,
    },
  };
}
