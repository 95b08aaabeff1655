import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../core/util/sha256.js';
import { isLive, readCurrentReceipts } from '../../receipts/folder/live-run.js';
import { readStoredEpisode } from '../../receipts/folder/stored-episode.js';
import { readRun } from '../../receipts/folder/stored-run.js';
import type { Run } from '../../receipts/formats/plan.js';
import { allEpisodes } from '../../receipts/formats/plan-history.js';
import type { EpisodeKey } from '../../receipts/formats/results.js';
import { hashOf, PAGE_ASSETS } from '../html/assets.js';
import { episodeIndex, listedRows } from '../html/episode-index.js';
import { episodeView } from '../html/episode-view.js';
import { overview } from '../html/overview.js';
import { dataElement } from '../html/page-batch.js';
import { keyOf, render } from '../html/render.js';

const FOLLOW = readFileSync(new URL('./follow.js', import.meta.url), 'utf8').replaceAll('\r\n', '\n');

/** A run's report, made from its folder on request. Episodes are left out of the page, so that a large run opens quickly. */
export class ServedRun {
  private known: { stamp: string; run: Run } | undefined;

  constructor(private readonly folder: string) {}

  /** Changes when the page, or that episode, may have changed. A folder's time changes with each file written to it. */
  async version(key?: EpisodeKey): Promise<string> {
    const paths = key ? [join('episodes', key.id)] : ['results.json', 'episodes', 'failed-tries'];
    const stamps = ['run.json', ...paths].map((path) => this.stampOf(path));
    return `"${sha256(`${await isLive(this.folder)} ${stamps}`).slice(0, 16)}"`;
  }

  async page(version: string): Promise<string> {
    const receipts = await readCurrentReceipts(this.folder);
    const script = `const PAGE_VERSION = ${JSON.stringify(version)};\n${FOLLOW}\n${PAGE_ASSETS.script}`;
    const assets = { ...PAGE_ASSETS, script, scriptHash: hashOf(script) };
    return [
      render('page', { ...overview(receipts), ...assets, served: true }),
      dataElement({ id: 'episode-index' }, episodeIndex(listedRows(receipts), receipts)),
      render('page-end', assets),
    ].join('');
  }

  async keyOf(id: string | null): Promise<EpisodeKey | undefined> {
    const run = await this.run();
    return allEpisodes(run).find((key) => keyOf(key.id) === id);
  }

  async episode(key: EpisodeKey): Promise<string> {
    const run = await this.run();
    const { row, superseded, evidence, transcript } = await readStoredEpisode(this.folder, run, key);
    return render(
      'episode',
      episodeView({ row, superseded }, evidence && transcript && { evidence, transcript }, run.plan),
    );
  }

  private async run(): Promise<Run> {
    const stamp = this.stampOf('run.json');
    if (this.known?.stamp !== stamp) this.known = { stamp, run: await readRun(this.folder) };
    return this.known.run;
  }

  private stampOf(path: string): string {
    return String(statSync(join(this.folder, path), { bigint: true, throwIfNoEntry: false })?.mtimeNs);
  }
}
