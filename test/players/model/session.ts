import { onTestFinished } from 'vitest';
import type { Message } from '../../../src/core/protocol/messages.js';
import type { Scaffold } from '../../../src/core/protocol/scaffold.js';
import { toolsScaffold } from '../../../src/harness-tools/scaffold.js';
import { connectModel } from '../../../src/players/model/connect.js';
import type { ModelEntry, ModelFields } from '../../../src/players/model/entry.js';
import { resolveModelSpec, type WireSpec } from '../../../src/players/model/spec.js';
import { type StandInApi, type StandInStep, startStandIn } from '../../support/stand-in/server.js';

export function wireSpec(entry: ModelEntry, env = {}) {
  return resolveModelSpec(entry, env) as WireSpec;
}

interface Options {
  scaffold?: Scaffold;
  entry?: Partial<ModelFields>;
  key?: string | null;
  env?: Record<string, string>;
  stallSeconds?: number;
  deadlineSeconds?: number;
}

/** A conversation with a stand-in that plays `steps` in order, and then says "Done." */
export async function session(api: StandInApi, steps: StandInStep[], options: Options = {}) {
  const { scaffold = toolsScaffold, stallSeconds, deadlineSeconds } = options;
  const left = [...steps];
  const server = await startStandIn(api, () => left.shift() ?? { text: 'Done.' }, options.key);
  onTestFinished(server.close);
  const spec = wireSpec({ ...server.entry, ...options.entry });
  const model = await connectModel(spec, options.env ?? server.env, { stallSeconds });
  const messages: Message[] = [{ role: 'user', text: 'Repair the host.' }];
  const request = { system: scaffold.instructions, messages, tools: scaffold.tools, deadlineSeconds };
  const call = (signal = new AbortController().signal) => model.call(request, signal);

  async function turn(output = 'exit 0') {
    const outcome = await call();
    if (outcome.kind === 'failure') throw new Error(outcome.failure.message);
    // Through JSON, as a reply read back from a transcript would be.
    const reply: typeof outcome.reply = JSON.parse(JSON.stringify(outcome.reply));
    const parsed = scaffold.parse(reply);
    const answer =
      parsed.kind === 'problem'
        ? scaffold.answerProblem(reply, parsed.problem)
        : scaffold.answerActions(
            reply,
            parsed.actions.map(() => ({ text: output, isError: false })),
          );
    messages.push({ role: 'assistant', reply }, answer);
    return { reply, parsed, costUsd: outcome.costUsd };
  }

  async function failure() {
    const outcome = await call();
    if (outcome.kind === 'reply') throw new Error(`Expected a failure, got: ${outcome.reply.text}`);
    return outcome.failure;
  }

  /** The history as the server last saw it. */
  function sent() {
    const body = server.requests.at(-1)?.body;
    return (body?.messages ?? body?.input) as object[];
  }

  return { server, model, request, call, turn, failure, sent };
}
