import { costOf, tokensOf } from '../../episode/totals.js';
import type { Run } from '../../receipts/formats/plan.js';
import { playerKindOf } from '../../receipts/formats/player-kind.js';
import type { EpisodeRow } from '../../receipts/formats/results.js';
import type { Transcript } from '../../receipts/formats/transcript.js';
import { modelLabel } from '../../report/document/words.js';
import { type AtifStep, stepOf } from './atif-step.js';

const HEAD = { schema_version: 'ATIF-v1.7', agent: { name: 'boxscore' } };
const INDENT = 2;
export const ATIF_OPENING = JSON.stringify(HEAD, null, INDENT).replace(/[\s}]+$/, '');

/** One episode in the Agent Trajectory Interchange Format. ATIF allows keys of our own only under `extra`. */
export function toAtif(run: Run, row: EpisodeRow, transcript: Transcript): string {
  const { model, scripted, scaffold, settings, tools } = transcript;
  const kind = playerKindOf(transcript);
  const steps: AtifStep[] = [
    { source: 'system', message: transcript.system },
    { source: 'user', message: transcript.task },
    ...transcript.turns.flatMap((turn, place) => stepOf(turn, place + 1, kind, tools) ?? []),
  ];
  const session = `${run.plan_sha256.slice(0, 12)}-${run.created_at}`;
  const trajectory = {
    schema_version: HEAD.schema_version,
    agent: {
      ...HEAD.agent,
      version: run.frozen.boxscore,
      model_name: modelLabel(model, scripted),
      tool_definitions: tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
      extra: { scaffold, scripted, settings },
    },
    session_id: session,
    trajectory_id: `${session}/${row.id}`,
    notes: kind.caveat,
    steps: steps.map((step, place) => ({ step_id: place + 1, ...step })),
    final_metrics: { ...totalsOf(transcript), total_steps: steps.length },
    extra: { plan_sha256: run.plan_sha256, episode: row },
  };
  return `${JSON.stringify(trajectory, wellFormed, INDENT)}\n`;
}

/** A total that is not wholly known is left out. */
function totalsOf(transcript: Transcript): Record<string, number | undefined> {
  const { turns } = transcript;
  if (!playerKindOf(transcript).isMetered || !turns.some(({ reply }) => reply)) return {};
  const mayOweMore = turns.some(({ failures }) => failures.some(({ billed }) => billed === 'unknown'));
  const tokens = tokensOf(transcript);
  return {
    total_prompt_tokens: tokens?.input,
    total_completion_tokens: tokens?.output,
    total_cached_tokens: tokens?.cache_read,
    total_cost_usd: mayOweMore ? undefined : (costOf(transcript) ?? undefined),
  };
}

/** Python reads half a surrogate pair from JSON, and then cannot write it out again. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}
