import type { RunFolder } from '../receipts/run-folder.js';
import { toMarkdown } from '../report/markdown.js';
import { runReport } from '../report/run-report.js';

/** Rewrites the files that are gathered from the others. */
export function publish(folder: RunFolder): Promise<void> {
  return folder.saveResults(toMarkdown(runReport(folder.receipts)));
}
