import { posix } from 'node:path';
import { LEDGER_FILE } from '../../receipts/folder/ledger.js';
import type { FileHashes } from '../../receipts/formats/frozen.js';
import type { Run } from '../../receipts/formats/plan.js';

export const MANIFEST = 'SHA256SUMS';
export const SIGNATURE = 'SHA256SUMS.sig';
export const BUNDLE_FILE = 'bundle.json';

const TRY_FILE =
  /^(?:episodes\/([^/]+)|failed-tries\/([^/]+)\/[1-9]\d*)\/(?:(?:evidence|transcript|result)\.json|agent\.log)$/;
const REGRADE_FILE = /^regrades\/[^/]+\/regrade\.json$/;
const COPY = String.raw`^(?:frozen|amended/\d+)/(?:built-in|pack)`;
const GATE_RECORD = new RegExp(String.raw`${COPY}/gates/[^/]+\.json$`);
const FAULT_RECIPE = String.raw`(?:base|faults/[^/]+)/(?:(?:arm|start|undo)\.sh|(?:controls|files)/.+)`;
const RECIPE = new RegExp(String.raw`${COPY}/(?:${FAULT_RECIPE}|gates/[^/]+\.evidence\.br)$`);

/** The episode whose try left this file, if one did. */
export function episodeOf(name: string): string | undefined {
  const match = TRY_FILE.exec(name);
  return match?.[1] ?? match?.[2];
}

/** The folder of each try, by episode. */
export function triesIn(names: readonly string[]): Map<string, Set<string>> {
  const tries = new Map<string, Set<string>>();
  for (const name of names) {
    const id = episodeOf(name);
    if (id !== undefined) tries.set(id, (tries.get(id) ?? new Set<string>()).add(posix.dirname(name)));
  }
  return tries;
}

export function isRegrade(name: string): boolean {
  return REGRADE_FILE.test(name);
}

export function isGateRecord(name: string): boolean {
  return GATE_RECORD.test(name);
}

/** Whether the file is compressed with Brotli. Only gate evidence is. */
export function isPacked(name: string): boolean {
  return name.endsWith('.evidence.br');
}

/** Whether the file shows how a fault is armed or fixed. Gate evidence does: it shows the host after each solution. */
export function isRecipe(name: string): boolean {
  return RECIPE.test(name);
}

/** Each file of each copy of the plan with its hash, by its path in the run. */
export function copiedFiles({ copies }: Run): [string, string][] {
  return copies.flatMap(({ folder, scenarios, checks, prompts, others }) =>
    [...Object.values(scenarios), checks, prompts, others].flatMap((files: FileHashes) =>
      Object.entries(files).map(([path, hash]): [string, string] => [`${folder}/${path}`, hash]),
    ),
  );
}

/** The files that a run recorded, without derived or unknown files. */
export function recordedFiles(names: readonly string[], run: Run): string[] {
  const fixed = new Set(['run.json', LEDGER_FILE, ...copiedFiles(run).map(([path]) => path)]);
  return names.filter((name) => fixed.has(name) || TRY_FILE.test(name) || isRegrade(name));
}
