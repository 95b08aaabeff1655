import Handlebars from 'handlebars';
import type { RunReceipts } from '../../receipts/stored-run.js';
import type { Evidence } from '../../records/evidence.js';
import type { Transcript } from '../../records/transcript.js';
import { toMarkdown } from '../markdown.js';
import { runReport } from '../run-report.js';

/** Null when the episode left no evidence or no transcript. */
export type EpisodeReader = (id: string) => Promise<{ evidence: Evidence; transcript: Transcript } | null>;

/** The report as one page, in pieces. The same receipts give the same bytes. */
export async function* htmlReport(receipts: RunReceipts, _readEpisode: EpisodeReader): AsyncIterable<string> {
  yield `<!doctype html><meta charset="utf-8"><pre>${Handlebars.escapeExpression(toMarkdown(runReport(receipts)))}</pre>\n`;
}
