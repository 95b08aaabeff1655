import { checkModel } from '../models/check.js';
import { UsageError } from '../protocol/usage-error.js';
import type { EpisodeKey } from '../records/results.js';
import type { Stage } from './play.js';

const CHECK = { purpose: 'check', episode: null, try: null } as const;

/** One cheap call to each model that is about to be used. All that cannot be called are named in one `UsageError`. */
export async function checkModels(
  { ladder, purse, signal, emit }: Omit<Stage, 'pool'>,
  pending: readonly EpisodeKey[],
): Promise<'checked' | 'stopped'> {
  const due = new Set(pending.map(({ model }) => model));
  const models = ladder.seats.flatMap(({ id, model }) => (model && due.has(id) ? model : []));
  if (ladder.judge && due.size > 0) models.push(ladder.judge);
  if (models.length === 0) return 'checked';

  emit({ kind: 'note', text: `Making one short call to ${models.map(({ id }) => id).join(', ')}.` });
  const checks = await Promise.allSettled(
    models.map(async (model) => {
      const account = purse.account(model, CHECK, signal);
      const check = await checkModel(model, account, signal).finally(account.close);
      if (check.kind === 'unconfirmed') emit({ kind: 'note', text: `${model.id} is unconfirmed: ${check.reason}` });
    }),
  );
  if (signal.aborted) return 'stopped';
  const errors: Error[] = checks.flatMap((check) => (check.status === 'rejected' ? check.reason : []));
  if (errors.length === 0) return 'checked';
  const unforeseen = errors.find((error) => !(error instanceof UsageError));
  throw unforeseen ?? new UsageError(errors.map(({ message }) => message).join('\n'));
}
