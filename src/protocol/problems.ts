import { findLeak } from './leaks.js';
import type { Answer, Reply } from './messages.js';
import { stripReasoning } from './reasoning.js';
import type { FormatProblem, ParsedReply } from './scaffold.js';

// Both scaffolds name and word their problems here, so that their counts can be compared.

export function malformed(reason: string): ParsedReply {
  return problem('malformed', reason);
}

export function cutOff(): ParsedReply {
  return problem('cut_off', 'Your reply was cut off at the output limit. Send a shorter one.');
}

/** Says why a reply holds no action. `howToAct` is the scaffold's own advice. */
export function withoutAction(reply: Reply, howToAct: string): ParsedReply {
  const written = `${reply.text}\n${reply.reasoning}`;
  const leak = findLeak(written);
  if (leak) {
    const advice = `Nothing was run. Your reply has the raw token ${leak} in its text, which is no action. ${howToAct}`;
    return { kind: 'problem', problem: { kind: 'leaked_tokens', advice, leak } };
  }
  if (written.trim() === '') return problem('empty', `Your reply was empty. ${howToAct}`);
  const hasReasoned = reply.reasoning !== '' || stripReasoning(reply.text).visible !== reply.text;
  return problem('no_action', `Your reply has no action${hasReasoned ? ' outside its reasoning' : ''}. ${howToAct}`);
}

/** Providers reject a conversation with an unanswered tool call, so advice goes to each call if there are any. */
export function answerProblem(reply: Reply, { advice }: FormatProblem): Answer {
  if (reply.tool_calls.length === 0) return { role: 'user', text: advice };
  return { role: 'tool', results: reply.tool_calls.map(({ id }) => ({ call_id: id, text: advice, is_error: true })) };
}

function problem(kind: FormatProblem['kind'], reason: string): ParsedReply {
  return { kind: 'problem', problem: { kind, advice: `Nothing was run. ${reason}` } };
}
