import type { Action } from '../protocol/actions.js';
import { parseAnswerLines } from '../protocol/answers.js';
import { fence } from '../protocol/fence.js';
import type { Reply, ToolCall } from '../protocol/messages.js';
import type { Model, ModelRequest } from '../protocol/model.js';

/**
 * A control: plays one list of actions a turn, as raw replies that the harness must parse like any model's.
 * The conversation tells it the turn, so one instance can serve many episodes at once.
 */
export function scriptedModel(id: string, turns: readonly (readonly Action[])[]): Model {
  return controlModel(id, (request) =>
    (turns[turnOf(request)] ?? []).map((action) => withPrintedAnswers(action, request)),
  );
}

/** Writes whatever actions are chosen for a request as a raw reply in its scaffold. */
export function controlModel(id: string, choose: (request: ModelRequest) => readonly Action[]): Model {
  return {
    id,
    scripted: true,
    settings: {},
    price: { input: 0, output: 0, cache_read: 0, cache_write: 0, source: 'free' },
    worstCaseUsd: () => 0,
    async call(request, signal) {
      signal.throwIfAborted();
      const reply: Reply = {
        ...play(choose(request), request),
        reasoning: '',
        ending: 'complete',
        usage: { input: 0, output: 0, cache_read: 0, cache_write: 0, reasoning: 0 },
        served_model: id,
        served_by: null,
        native: null,
      };
      return { kind: 'reply', reply, costUsd: 0 };
    },
  };
}

function turnOf({ messages }: ModelRequest): number {
  return messages.filter(({ role }) => role === 'assistant').length;
}

function play(actions: readonly Action[], request: ModelRequest): Pick<Reply, 'text' | 'tool_calls'> {
  const turn = turnOf(request);
  if (actions.length === 0) return { text: 'The script has no action for this turn.', tool_calls: [] };
  if (request.tools.length > 0) {
    return { text: '', tool_calls: actions.map((action, index) => toolCall(`call_${turn}_${index}`, action)) };
  }
  return { text: actions.map((action) => fence(action.kind, blockContent(action))).join('\n\n'), tool_calls: [] };
}

/** A script cannot reason, so its commands print the answers that its finish gives. */
function withPrintedAnswers(action: Action, { messages }: ModelRequest): Action {
  if (action.kind !== 'finish' || !action.answers) return action;
  const printed = messages.slice(1).flatMap((message) => {
    if (message.role === 'assistant') return [];
    return message.role === 'user' ? message.text : message.results.map(({ text }) => text);
  });
  const found = parseAnswerLines(printed.join('\n'));
  const answers = action.answers.map((open) => found.findLast(({ question }) => question === open.question) ?? open);
  return { ...action, answers };
}

function toolCall(id: string, { kind, ...values }: Action): ToolCall {
  return { id, name: kind, arguments: JSON.stringify(values) };
}

function blockContent(action: Action): string {
  switch (action.kind) {
    case 'run':
      return action.command;
    case 'api':
      return `${action.method} ${action.path}${action.body ? `\n${action.body}` : ''}`;
    case 'docs':
      return action.page ?? '';
    case 'finish':
      return [
        ...action.claims.map(({ alert, status }) => `${alert}: ${status}`),
        ...(action.answers ?? []).map(({ question, value }) => `answer ${question}: ${value}`),
        action.summary,
      ].join('\n');
  }
}
