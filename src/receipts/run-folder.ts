import { existsSync } from 'node:fs';
import { mkdir, readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Evidence } from '../records/evidence.js';
import type { Plan, Run, Spending, Start } from '../records/plan.js';
import {
  type EpisodeKey,
  type EpisodeOutcome,
  type EpisodeRow,
  type Results,
  unscoredOutcome,
} from '../records/results.js';
import type { Transcript } from '../records/transcript.js';
import { type Claim, claimFolder } from './claim-folder.js';
import type { FormatName, Receipt } from './formats.js';
import { readReceipt } from './read-receipt.js';
import { requireSamePlan } from './same-plan.js';
import type { Scrub } from './scrub.js';

export interface TryRecorder {
  transcript(transcript: Transcript): Promise<void>;
  evidence(evidence: Evidence): Promise<void>;
  finish(outcome: EpisodeOutcome): Promise<EpisodeRow>;
}

/** The one writer of a run folder. Each episode's `result.json` is the record; `results.json` is gathered from them. */
export class RunFolder {
  private readonly rows = new Map<string, EpisodeRow>();
  spending: Spending = { spent_usd: 0, held_usd: 0 };

  private constructor(
    readonly path: string,
    readonly run: Run,
    readonly claim: Claim,
    private readonly scrub: Scrub,
  ) {}

  /** Claims the folder and reads what an earlier start left there. Nothing is written yet. */
  static async open(path: string, asked: Plan, scrub: Scrub): Promise<RunFolder> {
    const claim = await claimFolder(path);
    try {
      const plan = scrub(asked);
      const earlier = await readReceipt(path, 'run');
      if (earlier) requireSamePlan(path, earlier.plan, plan);
      const run: Run = earlier ?? { format: 'boxscore.run', version: 1, created_at: now(), plan, starts: [] };
      const folder = new RunFolder(path, run, claim, scrub);
      folder.spending = (await readReceipt(path, 'spending')) ?? folder.spending;
      for (const key of plan.episodes) {
        const result = await readReceipt(folder.episodePath(key), 'result');
        folder.rows.set(key.id, result?.episode ?? notRun(key));
      }
      return folder;
    } catch (error) {
      await claim.release();
      throw error;
    }
  }

  get results(): Results {
    return { format: 'boxscore.results', version: 1, episodes: [...this.rows.values()] };
  }

  /** Freezes the plan. `start` is null when no host is used this time. */
  async begin(start: Start | null): Promise<void> {
    if (start) this.run.starts.push(start);
    await this.write(this.path, 'run', this.run);
  }

  async saveResults(report: string): Promise<void> {
    await this.write(this.path, 'results', this.results);
    await writeFileAtomic(join(this.path, 'report.md'), this.scrub(report));
  }

  async saveSpending(spending: Spending): Promise<void> {
    this.spending = spending;
    await this.write(this.path, 'spending', { format: 'boxscore.spending', version: 1, ...spending });
  }

  /** Sets an earlier try aside with one rename, so that a kill cannot leave two tries mixed. */
  async beginTry(key: EpisodeKey): Promise<TryRecorder> {
    const folder = this.episodePath(key);
    const failed = join(this.path, 'failed-tries', key.id);
    let number = 1 + (existsSync(failed) ? Math.max(0, ...(await readdir(failed)).map(Number).filter(Boolean)) : 0);
    if (existsSync(folder)) {
      await mkdir(failed, { recursive: true });
      await rename(folder, join(failed, String(number++)));
    }
    await mkdir(folder, { recursive: true });
    const header = { format: 'boxscore.try', version: 1, number, started_at: now() } as const;
    return {
      transcript: (transcript) => this.write(folder, 'transcript', transcript),
      evidence: (evidence) => this.write(folder, 'evidence', evidence),
      finish: async (outcome) => {
        const episode = { ...key, ...this.scrub(outcome) };
        await this.write(folder, 'result', { ...header, ended_at: now(), episode });
        this.rows.set(key.id, episode);
        return episode;
      },
    };
  }

  /** Gives the reason why an episode gets no try this time. A try that it had earlier stays its result. */
  passOver(key: EpisodeKey, reason: string): EpisodeRow {
    const earlier = this.rows.get(key.id);
    const row = earlier?.status === 'error' ? earlier : { ...(earlier ?? notRun(key)), reason };
    this.rows.set(key.id, row);
    return row;
  }

  private episodePath(key: EpisodeKey): string {
    return join(this.path, 'episodes', key.id);
  }

  private async write<Name extends FormatName>(folder: string, name: Name, receipt: Receipt<Name>): Promise<void> {
    this.claim.lost.throwIfAborted();
    await writeFileAtomic(join(folder, `${name}.json`), `${JSON.stringify(this.scrub(receipt), null, 2)}\n`);
  }
}

function notRun(key: EpisodeKey): EpisodeRow {
  return { ...key, ...unscoredOutcome('not_run', 'The run has not reached it.') };
}

function now(): string {
  return new Date().toISOString();
}
