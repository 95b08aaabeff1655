import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { UsageError } from '../../core/usage-error.js';
import { jsonFile, tryParseJson } from '../../core/util/json.js';
import { sha256, sha256OfChunks } from '../../core/util/sha256.js';
import { LEDGER_FILE } from '../../receipts/folder/ledger.js';
import { FACTORS } from '../../receipts/formats/axes.js';
import type { BundleRecord } from '../../receipts/formats/bundle.js';
import type { Run } from '../../receipts/formats/plan.js';
import { allEpisodes } from '../../receipts/formats/plan-history.js';
import type { Chunks, Contents } from '../archive/contents.js';
import { copiedFiles, isPacked, isRecipe, isRegrade, triesIn } from '../archive/layout.js';
import { readChecked } from '../archive/read-checked.js';
import { ledgerLines } from '../archive/stored-receipts.js';
import { checkPlan } from '../verify/plan.js';
import { editedTry } from './edited-try.js';
import { findNames } from './find-names.js';
import { Redactor } from './redactor.js';
import { rehashed } from './rehash.js';
import { playsSolutions } from './withhold.js';

export interface Editing {
  /** Replaces addresses and host names. `hosts` is a hosts file, and `names` are further names to replace. */
  redact?: boolean | { hosts?: string; names?: readonly string[] };
  withholdRecipes?: boolean;
}

export type Edits = Pick<BundleRecord, 'redacted' | 'plan_redacted' | 'withheld'>;
type Edited = Edits & { notes: string[] };

/** Boxscore's own files are the same for everyone. Its gate records are not, since a user can gate on their hosts. */
const PUBLIC_FILE = /^(frozen|amended\/\d+)\/(built-in\/(?!gates\/)|probes\/|prompts\/|grader\.txt$)/;
const COMPRESSION = { params: { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 5 } };

/** Writes the recorded files of a run to another folder, redacted and without recipes as asked. */
export async function writeEdited(source: Contents, run: Run, folder: string, editing: Editing): Promise<Edited> {
  // Recomputing the hashes must not hide an earlier change.
  await checkPlan(source, run, {});
  const redactor = editing.redact ? await redactorFor(source, run, editing.redact) : undefined;
  const edit = <Data>(data: Data): Data => (redactor ? redactor.data(data) : data);
  const write = async (name: string, content: Chunks): Promise<void> => {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  };
  const json = (data: unknown): Chunks => [jsonFile(data)];
  const editedRun = edit(run);
  const withheld: Record<string, string> = {};

  const hashes = new Map(copiedFiles(run));
  for (const name of hashes.keys()) {
    const isWithheld = editing.withholdRecipes && isRecipe(name);
    const stored = await source.read(name);
    const content = redactor && !isWithheld && !PUBLIC_FILE.test(name) ? redactFile(name, stored, redactor) : stored;
    hashes.set(name, sha256(content));
    if (isWithheld) withheld[name] = sha256(content);
    else await write(name, [content]);
  }
  const final = rehashed(run, editedRun, hashes);
  await write('run.json', json(final));

  const models = new Map(allEpisodes(run).map(({ id, model }) => [id, model]));
  const cuts = (id: string): boolean => Boolean(editing.withholdRecipes) && playsSolutions(run, models.get(id) ?? '');
  for (const [id, tries] of triesIn(source.names)) {
    for (const own of tries) {
      for (const [name, data] of Object.entries(await editedTry(source, own, run, edit, cuts(id))))
        if (data) await write(`${own}/${name}.json`, json(data));
      const log = `${own}/agent.log`;
      if (source.has(log)) await write(log, [edit(await source.text(log))]);
      const transcript = `${own}/transcript.json`;
      if (cuts(id) && source.has(transcript)) withheld[transcript] = await sha256OfChunks(source.stream(transcript));
    }
  }
  for (const name of source.names.filter(isRegrade)) {
    const regrade = await readChecked(source, name, 'regrade');
    await write(name, json(edit({ ...regrade, episodes: regrade.episodes.filter(({ id }) => !cuts(id)) })));
  }
  if (source.has(LEDGER_FILE)) await write(LEDGER_FILE, editedLedger(source, edit));

  const plan_redacted = final.plan_sha256 !== run.plan_sha256;
  const notes = [
    ...(redactor?.notes ?? []),
    ...(plan_redacted ? [`Redaction changed the plan, whose hash in the bundle is ${final.plan_sha256}.`] : []),
    ...(editing.withholdRecipes ? [`${Object.keys(withheld).length} files are withheld, and their hashes kept.`] : []),
  ];
  return { redacted: redactor !== undefined, plan_redacted, withheld, notes };
}

async function redactorFor(source: Contents, run: Run, asked: NonNullable<Editing['redact']>): Promise<Redactor> {
  const { hosts, names = [] } = typeof asked === 'object' ? asked : {};
  const odd = names.find((name) => !/^\w[\w.-]*$/.test(name));
  if (odd !== undefined) throw new UsageError(`"${odd}" is no host name. Give one name, with no scheme or port.`);
  let publicText = '';
  for (const name of new Set(copiedFiles(run).map(([path]) => path)))
    if (PUBLIC_FILE.test(name)) publicText += `${await source.text(name)}\n`;
  const redactor = new Redactor([...names, ...(await findNames(source, run, hosts))], publicText);
  const page = run.copies
    .flatMap(({ others }) =>
      Object.keys(others).filter((path) => FACTORS.some((factor) => path.startsWith(`${factor}/`))),
    )
    .find((path) => [path, path.replace(/\.md$/, '')].some((name) => redactor.text(name) !== name));
  if (page) {
    throw new UsageError(
      `The path ${page} holds an address or a host name. Bundle without --redact, or rename it and run again.`,
    );
  }
  const named = [...run.plan.models, ...run.plan.scenarios].find(({ id }) => redactor.text(id) !== id);
  if (!named) return redactor;
  throw new UsageError(
    `The id ${named.id} holds an address or a host name, and each episode's folder is named after it. ` +
      'Bundle without --redact, or run it under another id.',
  );
}

/** A file in which nothing changes keeps its bytes. */
function redactFile(name: string, content: Buffer, redactor: Redactor): Buffer {
  const text = (isPacked(name) ? brotliDecompressSync(content) : content).toString();
  // A fault's own .json file may be a template, or broken on purpose.
  const data = isPacked(name) || name.endsWith('.json') ? tryParseJson(text) : undefined;
  const was = data === undefined ? text : JSON.stringify(data);
  const redacted = data === undefined ? redactor.text(text) : JSON.stringify(redactor.data(data));
  if (redacted === was) return content;
  return isPacked(name) ? brotliCompressSync(redacted, COMPRESSION) : Buffer.from(redacted);
}

async function* editedLedger(source: Contents, edit: <Data>(data: Data) => Data): AsyncIterable<string> {
  for await (const line of ledgerLines(source)) yield `${JSON.stringify(edit(line))}\n`;
}
