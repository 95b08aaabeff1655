import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../src/core/util/sha256.js';
import { outcomeOf } from '../src/episode/outcome.js';
import { readGateEvidence } from '../src/ladder/gate/record.js';
import { resolveCap } from '../src/ladder/plan/cost-cap.js';
import { freezeLadder } from '../src/ladder/plan/freeze.js';
import type { Ladder } from '../src/ladder/plan/ladder-file.js';
import { writeResults } from '../src/ladder/run/write-reports.js';
import { RunFolder } from '../src/receipts/folder/run-folder.js';
import type { Evidence } from '../src/receipts/formats/evidence.js';
import { ledgerStamp } from '../src/receipts/formats/ledger.js';
import type { EpisodeOutcome } from '../src/receipts/formats/results.js';
import type { Transcript } from '../src/receipts/formats/transcript.js';
import { loadCatalog } from '../src/scenarios/catalog.js';
import { controlCommand } from '../src/scenarios/controls.js';
import { resolveVariant, type Variant } from '../src/scenarios/variant.js';
import { GRADER_VERSION } from '../src/verifiers/grade.js';
import { transcriptFor } from './recorded-episode.js';

export const SEED_VARIABLE = 'LARGE_RUN_SEED';
const PRICE = { input: 1, output: 1, cache_read: 1, cache_write: 1, source: 'ladder' };

export interface LargeRunOptions {
  /** Laid over five made-up models on ten faults, which is 100 episodes for each attempt. */
  ladder?: Ladder;
  /** Changes an episode before it is judged. */
  edit?(episode: { evidence: Evidence; transcript: Transcript }): void;
}

/**
 * Writes a valid run with no VM. Its evidence is what the gates' controls left on real VMs, and its models and
 * conversations are made up. The seed is private, since the recorded values are not those of any one seed's attempts.
 */
export async function writeLargeRun(path: string, attempts: number, options: LargeRunOptions = {}): Promise<void> {
  process.env[SEED_VARIABLE] ??= 'the-seed-of-a-large-run';
  const catalog = await loadCatalog(options.ladder?.packs);
  const models = [1, 3, 8, 27, 70].map((size) => ({
    id: `made-up-${size}b`,
    api: 'chat' as const,
    base_url: 'http://127.0.0.1:8000/v1',
    price: { input: 1, output: 1 },
    size,
  }));
  const usable = [...catalog.faults.values()].filter(
    ({ stack, gatePath }) => !stack && existsSync(`${gatePath}.evidence.br`),
  );
  const scenarios = usable.slice(0, 10).map(({ id }) => id);
  const ladder: Ladder = { models, scenarios, attempts, seed_env: SEED_VARIABLE, ...options.ladder };
  const planned = await freezeLadder(ladder);
  const folder = await RunFolder.open(path, planned, (value) => value);
  folder.setCap(resolveCap(folder.run, planned.quotes, planned.ladderCap, undefined).cap, []);
  await folder.begin(planned, null);
  await folder.close();

  const { plan } = planned;
  let calls = 0;
  for (const scenario of planned.scenarios) {
    // The constant control has no script to put in a transcript, and a name of three parts is another system's.
    const gated = Object.entries(await readGateEvidence(scenario.faults[0]));
    const recorded = gated.filter(([name]) => !name.endsWith('/constant') && name.split('/').length === 2);
    const seeds = [...new Set(recorded.map(([name]) => name.split('/')[0]))];
    const variants = new Map<string, Variant>();
    const outcomes = new Map<string, EpisodeOutcome>();
    for (const key of plan.episodes.filter((each) => each.scenario === scenario.id)) {
      const seed = seeds[key.attempt % seeds.length];
      const choices = recorded.filter(([name]) => name.startsWith(`${seed}/`));
      const draw = Number.parseInt(sha256(key.id).slice(0, 6), 16);
      const mends = key.scripted || draw % 6 < plan.models.findIndex(({ id }) => id === key.model);
      const [name, stored] =
        choices.find(([name]) => mends && name.endsWith('/reference')) ?? choices[draw % choices.length];
      const variant = variants.get(seed) ?? resolveVariant(scenario, seed, 1, stored.values);
      variants.set(seed, variant);
      const control = name.split('/')[1];
      const command = control === 'idle' ? 'uptime' : controlCommand(variant.faults[0], control);
      const evidence = {
        ...(options.edit ? structuredClone(stored) : stored),
        grader: GRADER_VERSION,
        checks: variant.checks,
      };
      const transcript = await transcriptFor(key, variant, evidence, command, plan.limits);
      options.edit?.({ evidence, transcript });
      const known = options.edit ? undefined : outcomes.get(`${name} ${key.scripted}`);
      const outcome = known ?? outcomeOf(evidence, transcript, { kind: 'stopped', stop: 'finished', reason: null });
      outcomes.set(`${name} ${key.scripted}`, outcome);
      const at = new Date(evidence.readings[0].started_ms).toISOString();
      const episode = { ...key, ...outcome, served_model: key.model, ungated: [], try: 1 };
      const result = { format: 'boxscore.try', version: 2, number: 1, started_at: at, ended_at: at, episode };
      mkdirSync(join(path, 'episodes', key.id), { recursive: true });
      for (const [file, content] of Object.entries({ evidence, transcript, result }))
        writeFileSync(join(path, 'episodes', key.id, `${file}.json`), `${JSON.stringify(content, null, 2)}\n`);
      const lines = (key.scripted ? [] : transcript.turns).flatMap(({ reply, cost_usd }) => {
        const stamp = { ...ledgerStamp(), call: ++calls };
        const use = { model: key.model, purpose: 'episode', episode: key.id, try: 1 };
        const served = { tokens: reply?.usage, served_model: key.model, served_by: null, failure: null };
        return [
          { ...stamp, kind: 'hold', ...use, price: PRICE, hold_usd: 0.02 },
          { ...stamp, kind: 'settlement', ...served, cost_usd },
        ];
      });
      appendFileSync(join(path, 'ledger.jsonl'), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    }
  }
  const written = await RunFolder.reopen(path);
  await writeResults(written).finally(() => written.close());
}
