import type { Budget, Hold, UsedPrice } from '../../core/protocol/model.js';
import { evidenceSchema } from '../../receipts/formats/evidence.js';
import type { EpisodeKey } from '../../receipts/formats/results.js';
import { transcriptSchema } from '../../receipts/formats/transcript.js';
import { CHECK } from '../run/check-models.js';
import type { RunContext } from '../run/context.js';
import type { TryRecorder } from '../run/executor.js';
import type { AccountName, Handlers, Requests } from './messages.js';
import type { Patched } from './patch.js';

export interface OpenTry {
  key: EpisodeKey;
  recorder: TryRecorder;
  transcript: Patched;
  evidence: Patched;
}

/** Serves one worker's requests. It can reach the receipts and the budget only of its own open `tries`. */
export function requestHandlers(
  { ladder, playing, budget, log }: RunContext,
  worker: string,
  tries: ReadonlyMap<string, OpenTry>,
  ended: AbortSignal,
): Omit<Handlers<Requests>, 'finish'> {
  const holds = new Map<string, Hold>();

  function openTry(episode: string): OpenTry {
    const found = tries.get(episode);
    if (!found) throw new Error('it named an episode that it was not playing');
    return found;
  }

  function budgetOf(account: AccountName, price: UsedPrice | null): Budget {
    if (account.purpose === 'check') {
      const id = [...playing, ladder.judgeSpec?.id].find((each) => each === account.model);
      if (id === undefined) throw new Error('it would check a model that the plan does not have');
      const opened = budget.account({ id, price, scripted: false }, CHECK, ended);
      ended.addEventListener('abort', () => opened.close());
      return opened;
    }
    const { key, recorder } = openTry(account.episode);
    if (account.purpose === 'episode')
      return recorder.budget({ id: key.model, price, scripted: key.scripted }, 'episode', ended);
    if (!ladder.judgeSpec) throw new Error('it would call a judge that the plan does not have');
    return recorder.budget({ id: ladder.judgeSpec.id, price, scripted: false }, 'judge', ended);
  }

  return {
    reserve: async ({ account, price, usd }) => {
      const hold = await budgetOf(account, price).reserve(usd);
      if (hold) holds.set(JSON.stringify(account), hold);
      return hold !== null;
    },
    settle: async ({ account, outcome }) => {
      const hold = holds.get(JSON.stringify(account));
      if (!hold) throw new Error('it settled a call that it had not reserved');
      holds.delete(JSON.stringify(account));
      await hold.settle(outcome);
    },
    record: async ({ episode, receipt, patch }) => {
      const { recorder, [receipt]: stored } = openTry(episode);
      if (receipt === 'transcript') await recorder.transcript(transcriptSchema.parse(stored.apply(patch)));
      else await recorder.evidence(evidenceSchema.parse(stored.apply(patch)));
    },
    agentLog: async ({ episode, text }) => {
      await openTry(episode).recorder.agentLog(text);
    },
    progress: async ({ episode, doing }) => {
      tries.get(episode)?.recorder.onProgress(doing);
    },
    note: async (text) => {
      log(`Worker ${worker}: ${text}`);
    },
  };
}
