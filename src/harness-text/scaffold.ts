import { readFileSync } from 'node:fs';
import type { Action } from '../protocol/actions.js';
import { fence } from '../protocol/fence.js';
import type { Answer, Reply } from '../protocol/messages.js';
import { answerProblem, cutOff, malformed, withoutAction } from '../protocol/problems.js';
import { stripReasoning } from '../protocol/reasoning.js';
import type { ActionResult, ParsedReply, Scaffold } from '../protocol/scaffold.js';
import { readAction } from './action.js';
import { readBlocks } from './blocks.js';

const read = (name: string): string => readFileSync(new URL(name, import.meta.url), 'utf8');

const plain: Scaffold = {
  name: 'text',
  instructions: read('./instructions.md'),
  tools: [],
  parse,
  answerActions,
  answerProblem,
};

/** Actions are fenced blocks in the reply's text. */
export const textScaffold: Scaffold = {
  ...plain,
  answering: { ...plain, instructions: `${plain.instructions}\n${read('./answers.md')}` },
};

const howToAct =
  'To act, write a fenced block that opens on a line of its own with ```run, ```api, ```docs or ```finish.';

function parse(reply: Reply): ParsedReply {
  if (reply.ending === 'cut_off') return cutOff();
  if (reply.tool_calls.length > 0) return malformed(`Native tool calls do not work here. ${howToAct}`);

  const blocks = readBlocks(stripReasoning(reply.text).visible);
  const actions: Action[] = [];
  for (const block of blocks) {
    if (!block.closed)
      return malformed('A fence was never closed. End each block with its fence on a line of its own.');
    const action = readAction(block);
    if (action?.kind === 'invalid') return malformed(action.reason);
    if (action) actions.push(action);
  }
  if (actions.length > 0) return { kind: 'actions', actions };

  const otherFence = 'A block marked bash, sh or anything else is only text: use ```run for a command.';
  return withoutAction(reply, blocks.length > 0 ? `${otherFence} ${howToAct}` : howToAct);
}

function answerActions(_reply: Reply, results: readonly ActionResult[]): Answer {
  // Output cannot close its fence, so it cannot pose as the next result.
  const labelled = results.map(
    ({ text, isError }, index) =>
      `Result ${index + 1} of ${results.length}${isError ? ' (error)' : ''}:\n${fence('output', text)}`,
  );
  return { role: 'user', text: labelled.join('\n\n') };
}
