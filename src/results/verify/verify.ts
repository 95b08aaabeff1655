import { stat } from 'node:fs/promises';
import { UsageError } from '../../core/usage-error.js';
import { VERSION } from '../../core/version.js';
import { readRun } from '../../receipts/folder/stored-run.js';
import type { BundleRecord } from '../../receipts/formats/bundle.js';
import { count } from '../../report/document/words.js';
import { GRADER_VERSION } from '../../verifiers/grade.js';
import type { Contents } from '../archive/contents.js';
import { fixedFiles, reportFiles } from '../archive/derived-files.js';
import { Disagreement } from '../archive/disagreement.js';
import { folderContents } from '../archive/folder-contents.js';
import { BUNDLE_FILE, isRegrade, MANIFEST, recordedFiles, SIGNATURE } from '../archive/layout.js';
import { readChecked } from '../archive/read-checked.js';
import { checkSignature, requireFile, type Signer } from '../archive/signature.js';
import { zipContents } from '../archive/zip-contents.js';
import { checkEpisodes, type VersionedCheck } from './episodes.js';
import { checkManifest } from './manifest.js';
import { originOf } from './origin.js';
import { checkPlan } from './plan.js';
import { checkMade, checkResults } from './reports.js';
import { unproven } from './unproven.js';

export interface VerifyOptions {
  /** A file in ssh-keygen's ALLOWED SIGNERS format. With it, a signature is required. */
  allowedSigners?: string;
  signal?: AbortSignal;
}

interface Checking extends VerifyOptions {
  /** Skips report.html, which is half of the work. For `bundle`, which has just made it. */
  trustsPage?: boolean;
}

export interface Verification {
  /** `other_version`: something differs that another grader or packer may legitimately have made differently. */
  status: 'verified' | 'disagrees' | 'other_version';
  /** The first thing that disagrees. */
  disagreement: { file: string; problem: string } | null;
  /** What the receipts say made them, if that is not this boxscore and grader. */
  made_by: string | null;
  plan_sha256: string | null;
  signer: Signer | null;
  checked: string[];
  /** What another version wrote in its own words. Even `verified` does not vouch for these. */
  not_compared: string[];
  unproven: string[];
}

/** Checks a bundle, an unpacked bundle or a run folder. It writes nothing there and runs nothing from it. */
export function verifyReceipts(path: string, { allowedSigners, signal }: VerifyOptions = {}): Promise<Verification> {
  return checkReceipts(path, { allowedSigners, signal });
}

export async function checkReceipts(path: string, options: Checking): Promise<Verification> {
  if (options.allowedSigners !== undefined) requireFile('--allowed-signers', options.allowedSigners);
  const kind = await stat(path).catch(() => null);
  if (!kind?.isFile() && !kind?.isDirectory())
    throw new UsageError(`There is no bundle or run folder at ${path}. Check the path.`);
  const found: Verification = {
    status: 'verified',
    disagreement: null,
    made_by: null,
    plan_sha256: null,
    signer: null,
    checked: [],
    not_compared: [],
    unproven: [],
  };
  try {
    const contents = await (kind.isFile() ? zipContents : folderContents)(path, options.signal);
    try {
      const isBundle = contents.has(MANIFEST) || contents.has(BUNDLE_FILE);
      if (!isBundle && kind.isFile())
        throw new UsageError(
          `${path} has no ${MANIFEST} at its top, so it is not a bundle. Unpack it and give the folder.`,
        );
      if (!isBundle && !contents.has('run.json')) await readRun(path);
      await check(contents, isBundle, options, found);
    } finally {
      contents.close();
    }
    return found;
  } catch (error) {
    if (!(error instanceof Disagreement)) throw error;
    return { ...found, status: 'disagrees', disagreement: { file: error.file, problem: error.problem } };
  }
}

async function check(
  contents: Contents,
  isBundle: boolean,
  { allowedSigners: allowed, trustsPage }: Checking,
  found: Verification,
): Promise<void> {
  const bundle = isBundle ? await checkPacking(contents, allowed, found) : null;
  if (allowed !== undefined && !found.signer)
    throw new Disagreement(SIGNATURE, 'is missing, but --allowed-signers requires a signature');
  const run = await readChecked(contents, 'run.json', 'run');
  await checkPlan(contents, run, bundle?.withheld ?? {});
  found.plan_sha256 = run.plan_sha256;
  found.checked.push(`The plan and its frozen files have the hash ${run.plan_sha256}.`);

  const origin = await originOf(contents, run, bundle);
  found.made_by = origin.name;
  const tolerating = (mayDiffer: boolean): VersionedCheck => {
    return async (attempt) => {
      // No report is made from evidence that was not graded within the time limit.
      if (found.disagreement) return;
      try {
        await attempt();
      } catch (error) {
        if (!mayDiffer || !(error instanceof Disagreement)) throw error;
        found.status = 'other_version';
        found.disagreement = { file: error.file, problem: error.problem };
      }
    };
  };
  const episodes = await checkEpisodes(contents, run, origin, tolerating(origin.grader !== GRADER_VERSION));
  for (const name of contents.names.filter(isRegrade)) await readChecked(contents, name, 'regrade');
  found.checked.push('Each try fits its schemas, its place in the plan and the ledger.');
  if (!found.disagreement) {
    const how = origin.comparesRows ? 'Regraded and audited' : 'Regraded';
    const { regraded, passed } = episodes;
    found.checked.push(`${how} from their evidence: ${count(regraded, 'episode')}, of which ${passed} passed.`);
  }

  await checkResults(contents, episodes.receipts.results);
  const makers = { ...reportFiles(contents, episodes.receipts), ...(bundle && fixedFiles()) };
  const asPacker = tolerating(bundle !== null && bundle.boxscore !== VERSION);
  const made = Object.entries(makers).filter(([name]) => name !== 'results.json' && (bundle || contents.has(name)));
  for (const [name, make] of origin.comparesReports ? made : [])
    if (!trustsPage || name !== 'report.html') await asPacker(() => checkMade(contents, name, make));
  const known = new Set([
    ...recordedFiles(contents.names, run),
    ...Object.keys(makers),
    BUNDLE_FILE,
    MANIFEST,
    SIGNATURE,
  ]);
  const stray = bundle && contents.names.find((name) => !known.has(name));
  if (stray) await asPacker(() => Promise.reject(new Disagreement(stray, 'does not belong in a bundle')));

  const reports = made.map(([name]) => name).filter((name) => name.startsWith('report.'));
  const recomputed = origin.comparesReports && !found.disagreement ? reports : [];
  found.checked.push(`Recomputed: ${['results.json', ...recomputed].join(', ')}.`);
  found.not_compared = [
    ...(origin.comparesReports ? [] : [...reports, ...(bundle ? ['README.md', 'schemas/'] : [])]),
    ...(origin.comparesRows ? [] : ['the messages of checks and harms', 'confabulations', 'findings']),
  ];
  found.unproven = unproven(contents, episodes, bundle, found.signer);
}

async function checkPacking(
  contents: Contents,
  allowed: string | undefined,
  found: Verification,
): Promise<BundleRecord> {
  // A newer bundle may list its files in another way, so its format is checked first.
  await readChecked(contents, BUNDLE_FILE, 'bundle').catch((error: unknown) => {
    if (!(error instanceof Disagreement)) throw error;
  });
  found.checked.push(`All ${await checkManifest(contents)} files have their hashes.`);
  if (contents.has(SIGNATURE)) {
    found.signer = await checkSignature(await contents.read(MANIFEST), await contents.read(SIGNATURE), allowed);
    found.checked.push(
      `Signed ${found.signer.principal ? `by ${found.signer.principal} ` : ''}with ${found.signer.key}.`,
    );
  }
  return readChecked(contents, BUNDLE_FILE, 'bundle');
}
