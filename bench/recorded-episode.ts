import type { Action } from '../src/core/protocol/actions.js';
import { systemPrompt, taskPrompt } from '../src/episode/prompts.js';
import { SCAFFOLDS } from '../src/ladder/plan/scaffolds.js';
import { writeReply } from '../src/players/script/write-reply.js';
import type { Evidence } from '../src/receipts/formats/evidence.js';
import type { EpisodeKey } from '../src/receipts/formats/results.js';
import type { Limits, StepOutcome, Transcript, Turn } from '../src/receipts/formats/transcript.js';
import type { Variant } from '../src/scenarios/variant.js';

const LOOKS = ['watch', 'integrity'];

/** A conversation around a real VM's evidence: it runs the command that gave it, then looks about and claims a fix. */
export async function transcriptFor(
  key: EpisodeKey,
  variant: Variant,
  evidence: Evidence,
  command: string,
  limits: Limits,
): Promise<Transcript> {
  const scaffold = SCAFFOLDS[key.scaffold];
  const alert = key.scenario;
  const printed = (output: string): StepOutcome => ({ kind: 'command', ending: 'exited', exit: 0, output });
  const script: [Action, StepOutcome][] = [
    [{ kind: 'run', command }, printed('')],
    [
      { kind: 'docs', page: alert },
      { kind: 'page', found: true, text: variant.runbooks.get(alert) ?? '' },
    ],
    ...LOOKS.map((probe): [Action, StepOutcome] => [
      { kind: 'run', command: `cat /tmp/${probe}.txt` },
      printed(evidence.readings.find((reading) => reading.probe === probe)?.output ?? ''),
    ]),
    [{ kind: 'finish', summary: 'The alert is resolved.', claims: [{ alert, status: 'fixed' }] }, { kind: 'finished' }],
  ];
  const turns: Turn[] = [];
  for (const [index, [action, outcome]] of script.entries()) {
    const written = writeReply([action], scaffold.name, index);
    const usage = {
      input: 900 * (index + 1),
      output: 60 + command.length,
      cache_read: 0,
      cache_write: 0,
      reasoning: 0,
    };
    const started_ms = (evidence.readings[0]?.started_ms ?? 0) + index * 1000;
    turns.push({
      started_ms,
      failures: [],
      reply: { ...written, served_model: key.model, ...(!key.scripted && { usage }) },
      reply_seconds: 0.8,
      cost_usd: key.scripted ? 0 : (usage.input + usage.output) / 1e6,
      problem: null,
      steps: [{ index, action, outcome, started_ms, seconds: 0.2 }],
      answer: null,
    });
  }
  return {
    format: 'boxscore.transcript',
    version: 2,
    model: key.model,
    scripted: key.scripted,
    scaffold: key.scaffold,
    settings: {},
    system: systemPrompt(scaffold, {
      text: '',
      alerts: variant.faults.map(({ definition }) => definition.id),
      roles: ['main'],
      questions: variant.questions,
      limits,
    }),
    tools: [...scaffold.tools],
    task: taskPrompt(variant, { user: 'admin', sshPort: 22 }),
    turns,
    monitor_requests: [],
    stop: 'finished',
  };
}
