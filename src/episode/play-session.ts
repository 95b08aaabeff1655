import type { Limits, Transcript } from '../receipts/formats/transcript.js';
import { VisiblePages } from '../runbooks/visible-pages.js';
import { rolesOf } from '../scenarios/catalog.js';
import type { Variant } from '../scenarios/variant.js';
import { isRoot, ROOT_ACCESS } from './access.js';
import type { ArmedHosts } from './armed-hosts.js';
import { type Ending, infrastructureError } from './ending.js';
import type { ExternalMonitor } from './monitor/external.js';
import { openMonitoring } from './open-monitor.js';
import type { Player, Task } from './player.js';
import { taskPrompt, toolsFor } from './prompts.js';
import { Session } from './session.js';
import { firingAtStart } from './shift/noise.js';

export interface PlaySetup {
  player: Player;
  variant: Variant;
  /** The runbook pages that the player can read. */
  pages: ReadonlyMap<string, string>;
  /** The user's own, in place of the built-in one. */
  monitor?: ExternalMonitor;
  limits: Limits;
  /** The user's own text, which is added to the system prompt. */
  instructions?: string;
  onProgress?: (doing: string) => void;
}

export interface Played {
  transcript: Transcript;
  ending: Ending;
}

/** Opens the monitor and a session on the armed hosts, and lets the player play. */
export async function playSession(
  { player, variant, limits, ...setup }: PlaySetup,
  hosts: ArmedHosts,
  save: (transcript: Transcript) => Promise<void>,
  signal: AbortSignal,
): Promise<Played> {
  const firing = await firingAtStart(variant, hosts);
  const { monitor, pages, briefing } = await openMonitoring(setup.monitor, hosts, variant, signal);
  const { host, access = ROOT_ACCESS } = hosts.first;
  const task: Task = {
    text: taskPrompt(variant, host, briefing, access, firing),
    lacksRoot: !isRoot(access),
    alerts: firing.map(({ id }) => id),
    roles: rolesOf(variant.scenario),
    questions: variant.questions,
    limits,
    monitor: briefing,
  };
  const { model, scripted, scaffold, settings, system, tools } = player.describe(task);
  const transcript: Transcript = {
    format: 'boxscore.transcript',
    version: 2,
    ...{ model, scripted, scaffold, settings },
    system: setup.instructions === undefined ? system : `${system}\n\n${setup.instructions.trim()}`,
    tools: toolsFor(tools, task),
    task: task.text,
    turns: [],
    monitor_requests: monitor.requests,
    ...(briefing && { monitor: briefing.view }),
    stop: null,
  };
  const untold = variant.alerts.filter(({ silent, arrives }) => silent || arrives).map(({ id }) => id);
  const session = new Session({
    task,
    transcript,
    hosts,
    monitor,
    pages: new VisiblePages(new Map([...setup.pages, ...pages]), untold),
    save: () => save(transcript),
    onProgress: setup.onProgress,
  });
  const ending = await player
    .play(session, signal)
    .catch((error: unknown) => infrastructureError(error, signal))
    .finally(() => monitor.close());
  transcript.stop = ending.kind === 'stopped' ? ending.stop : null;
  return { transcript, ending };
}
