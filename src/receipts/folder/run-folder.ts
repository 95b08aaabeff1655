import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import writeFileAtomic from 'write-file-atomic';
import { coalesced } from '../../core/util/coalesced.js';
import { jsonFile, tryParseJson } from '../../core/util/json.js';
import type { Amendment } from '../formats/amendments.js';
import type { Evidence } from '../formats/evidence.js';
import { gatherResults } from '../formats/gather.js';
import { involvesMoney } from '../formats/ledger-totals.js';
import type { CostCap, Run, Start } from '../formats/plan.js';
import { allEpisodes } from '../formats/plan-history.js';
import {
  type EpisodeKey,
  type EpisodeOutcome,
  type EpisodeRow,
  episodeRowSchema,
  type Results,
} from '../formats/results.js';
import { resultsText } from '../formats/results-text.js';
import type { Transcript } from '../formats/transcript.js';
import { type FrozenPlan, writeCopy } from './copies.js';
import { hasCurrentReports } from './current-reports.js';
import { Disk } from './disk.js';
import type { FormatName, Receipt } from './formats.js';
import { LEDGER_FILE, Ledger } from './ledger.js';
import { refuseMissingCalls } from './ledger-checks.js';
import { liveReceipts } from './live-run.js';
import { type FolderLock, lockFolder } from './lock-folder.js';
import { stateWithPlan } from './preview-run.js';
import { readReceipt } from './read-receipt.js';
import { type Scrub, scrubber } from './scrub.js';
import { type RunReceipts, type RunState, readRun, readRunState } from './stored-run.js';
import { writePieces } from './write-pieces.js';

interface TryWriter {
  number: number;
  transcript(transcript: Transcript): Promise<void>;
  evidence(evidence: Evidence): Promise<void>;
  agentLog(text: string): Promise<void>;
  finish(outcome: EpisodeOutcome): Promise<EpisodeRow>;
}

type OpenedState = RunState & { amendments?: Amendment[] };

/** The text of `report.md`, in pieces. */
type ReportWriter = (receipts: RunReceipts) => Iterable<string>;

/** The temporary file that is left when an atomic write is killed. */
const TEMP_FILE = /^(\w+\.json|agent\.log|report\.(md|html))\.\d+$/;

/** The one writer of a run folder. Each episode's `result.json` is the record; `results.json` is gathered from them. */
export class RunFolder {
  /** Aborts when a write has failed for good, or the lock was lost. */
  readonly failed: AbortSignal;
  readonly run: Run;
  readonly ledger: Ledger;
  /** While it is set, report.md says that the run is in progress. */
  isPlaying = false;
  private readonly rows: Map<string, EpisodeRow>;
  private readonly disk: Disk;
  private readonly earlierAmendments: number;
  private report: ReportWriter = () => [];
  /** Tries that begin together must reach the hosts in the schedule's order. */
  private readonly inOrder = pLimit(1);
  private readonly rewrite = coalesced(() => this.writeResults());

  private constructor(
    readonly path: string,
    { run, rows, ledger, amendments = [] }: OpenedState,
    private readonly lock: FolderLock,
    private readonly scrub: Scrub,
  ) {
    this.run = run;
    this.rows = rows;
    this.disk = new Disk(path);
    this.ledger = new Ledger(path, ledger, scrub, (write) => this.attempt(write));
    this.earlierAmendments = run.amendments.length - amendments.length;
    this.failed = AbortSignal.any([lock.lost, this.disk.failed]);
  }

  /** Locks the folder, and compares the requested plan with the stored one. Nothing is written yet. */
  static open(path: string, asked: FrozenPlan, scrub: Scrub, corrected: readonly string[] = []): Promise<RunFolder> {
    const requested = { ...asked, ...scrub({ plan: asked.plan, about: asked.about }) };
    return RunFolder.locked(path, () => stateWithPlan(path, requested, corrected), scrub);
  }

  /** Locks an existing run, with no change to its plan. */
  static async reopen(path: string): Promise<RunFolder> {
    await readRun(path);
    return RunFolder.locked(path, () => readRunState(path), scrubber([]));
  }

  private static async locked(path: string, read: () => Promise<OpenedState>, scrub: Scrub): Promise<RunFolder> {
    const lock = await lockFolder(path);
    try {
      return new RunFolder(path, await read(), lock, scrub);
    } catch (error) {
      await lock.release();
      throw error;
    }
  }

  get results(): Results {
    return gatherResults(this.run, this.rows);
  }

  get receipts(): RunReceipts {
    return { run: this.run, results: this.results, spending: this.ledger.totals.spending };
  }

  /** The first write that failed. No episode should begin after one. */
  get writeError(): Error | undefined {
    return this.disk.writeError;
  }

  get newAmendments(): Amendment[] {
    return this.run.amendments.slice(this.earlierAmendments);
  }

  /** The episodes whose try was killed before it had a result. */
  get unfinished(): EpisodeKey[] {
    return allEpisodes(this.run).filter((key) => !this.rows.has(key.id) && existsSync(this.episodePath(key)));
  }

  get hasCurrentReports(): boolean {
    return hasCurrentReports(this.path, [...this.rows.keys()]);
  }

  requireWholeLedger(): Promise<void> {
    return refuseMissingCalls(this.path, this.run, this.rows, this.ledger.totals);
  }

  /** It is stored with the next write of `run.json`. */
  setCap(cap: CostCap, amendments: readonly Amendment[]): void {
    this.run.cost_cap = cap;
    this.run.amendments.push(...amendments);
  }

  /** Freezes the plan or its amendments, with a copy of its files. `start` is null when no host is used this time. */
  async begin(requested: FrozenPlan, start: Start | null, amendments: readonly Amendment[] = []): Promise<void> {
    if (start) this.run.starts.push(start);
    this.run.frozen.image ??= start?.hosts ?? null;
    await this.removeTempFiles(this.path);
    // Rewriting an unchanged run.json would outdate the reports.
    if (start || amendments.length > 0 || !(await this.isRunStored())) await this.amend(...amendments);
    const copy = await this.attempt(() => writeCopy(this.path, this.run, requested, this.scrub, writeFileAtomic));
    if (copy) {
      this.run.copies.push(copy);
      await this.amend();
    }
    if (start) await this.disk.reserveSpace();
  }

  async amend(...amendments: Amendment[]): Promise<void> {
    this.run.amendments.push(...amendments);
    await this.write(this.path, 'run', this.run);
  }

  /** Records why a model's remaining episodes are not played at this start. */
  async skipModel(model: string, reason: string): Promise<void> {
    const start = this.run.starts.at(-1);
    if (start) start.passed_over = { ...start.passed_over, [model]: reason };
    await this.amend();
  }

  /** Rewrites `results.json` and `report.md`. Calls that come during a rewrite share the next one. */
  saveResults(report: ReportWriter): Promise<void> {
    this.report = report;
    return this.rewrite();
  }

  /** This is the last write, so it may use the reserved space. If it fails, the run has not failed. */
  async savePage(write: (receipts: RunReceipts, path: string) => Promise<void>): Promise<void> {
    this.lock.lost.throwIfAborted();
    await this.disk.free();
    await write(this.scrub(this.receipts), this.path);
  }

  /** Moves the previous try to failed-tries/ with one rename, so that a kill cannot mix two tries. */
  beginTry(key: EpisodeKey): Promise<TryWriter> {
    return this.inOrder(() => this.prepareTry(key));
  }

  private async prepareTry(key: EpisodeKey): Promise<TryWriter> {
    const folder = this.episodePath(key);
    await this.attempt(async () => {
      if (existsSync(folder)) {
        await this.removeTempFiles(folder);
        await mkdir(this.failedPath(key), { recursive: true });
        await rename(folder, join(this.failedPath(key), String(await this.tryNumber(key))));
        this.rows.delete(key.id);
      }
      await mkdir(folder, { recursive: true });
    });
    const startedAt = now();
    return {
      number: await this.tryNumber(key),
      transcript: (transcript) => this.write(folder, 'transcript', transcript),
      evidence: (evidence) => this.write(folder, 'evidence', evidence),
      agentLog: (text) => this.attempt(() => writeFileAtomic(join(folder, 'agent.log'), this.scrub(text))),
      finish: (outcome) => this.finishTry(key, outcome, startedAt),
    };
  }

  /** What the latest try, or the earlier one with that number, has left on disk, if it got as far as the model. */
  async readTry(key: EpisodeKey, earlier?: number): Promise<{ evidence: Evidence; transcript: Transcript } | null> {
    const folder = earlier === undefined ? this.episodePath(key) : join(this.failedPath(key), String(earlier));
    const transcript = await readReceipt(folder, 'transcript');
    const evidence = transcript && (await readReceipt(folder, 'evidence'));
    return transcript && evidence && { evidence, transcript };
  }

  async finishTry(key: EpisodeKey, outcome: EpisodeOutcome, started_at: string): Promise<EpisodeRow> {
    const number = await this.tryNumber(key);
    const episode = { ...key, ...this.scrub(outcome), try: number };
    const header = { format: 'boxscore.try', version: 2, number, started_at, ended_at: now() } as const;
    await this.write(this.episodePath(key), 'result', { ...header, episode });
    // Parsing puts the fields in a reader's order, so that `verify` can compare `results.json` by its bytes.
    this.rows.set(key.id, episodeRowSchema.safeParse(episode).data ?? episode);
    await this.removeTempFiles(this.episodePath(key));
    return episode;
  }

  async close(): Promise<void> {
    await this.disk.free();
    // A start that was refused before it froze a plan leaves nothing behind, unless its checks cost something.
    const isUnused = !existsSync(join(this.path, 'run.json')) && !involvesMoney(this.ledger.totals.spending);
    if (isUnused && !this.lock.lost.aborted) await rm(join(this.path, LEDGER_FILE), { force: true });
    await this.lock.release();
  }

  /** Deletes report.html, which would show older results. */
  private async writeResults(): Promise<void> {
    const { receipts, scrub, run, rows, ledger } = this;
    const reported = this.isPlaying ? liveReceipts(this.path, { run, rows, ledger }) : receipts;
    function* scrubbed(pieces: Iterable<string>): Iterable<string> {
      for (const piece of pieces) yield scrub(piece);
    }
    await this.attempt(() => rm(join(this.path, 'report.html'), { force: true }));
    await this.attempt(() => writePieces(join(this.path, 'results.json'), resultsText(scrub(receipts.results))));
    await this.attempt(() => writePieces(join(this.path, 'report.md'), scrubbed(this.report(reported))));
  }

  /** The number of the episode's latest try. */
  async tryNumber(key: EpisodeKey): Promise<number> {
    const earlier = existsSync(this.failedPath(key)) ? await readdir(this.failedPath(key)) : [];
    return 1 + Math.max(0, ...earlier.map(Number).filter(Boolean));
  }

  private async isRunStored(): Promise<boolean> {
    const stored = await readFile(join(this.path, 'run.json'), 'utf8').catch(() => '');
    return isDeepStrictEqual(tryParseJson(stored), JSON.parse(JSON.stringify(this.scrub(this.run))));
  }

  private async removeTempFiles(folder: string): Promise<void> {
    for (const name of await readdir(folder)) if (TEMP_FILE.test(name)) await rm(join(folder, name), { force: true });
  }

  private episodePath(key: EpisodeKey): string {
    return join(this.path, 'episodes', key.id);
  }

  private failedPath(key: EpisodeKey): string {
    return join(this.path, 'failed-tries', key.id);
  }

  private write<Name extends FormatName>(folder: string, name: Name, receipt: Receipt<Name>): Promise<void> {
    const text = jsonFile(this.scrub(receipt));
    return this.attempt(() => writeFileAtomic(join(folder, `${name}.json`), text));
  }

  private async attempt<Result>(write: () => Promise<Result>): Promise<Result> {
    this.lock.lost.throwIfAborted();
    return this.disk.attempt(write);
  }
}

function now(): string {
  return new Date().toISOString();
}
