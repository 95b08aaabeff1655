import { type Action, actionText } from '../../core/protocol/actions.js';
import { fence } from '../../core/protocol/fence.js';
import type { Reply, ToolCall } from '../../core/protocol/messages.js';
import type { ScaffoldName } from '../../core/protocol/scaffold.js';
import { emptyReply } from '../empty-reply.js';

/** Writes actions as a model would in that scaffold. `turn` keeps the ids of tool calls apart. */
export function writeReply(actions: readonly Action[], scaffold: ScaffoldName, turn: number = 0): Reply {
  const blocks = scaffold === 'text' ? actions.map((action) => fence(labelOf(action), actionText(action))) : [];
  return {
    ...emptyReply(),
    text: actions.length === 0 ? 'The script has no action for this turn.' : blocks.join('\n\n'),
    tool_calls: scaffold === 'tools' ? actions.map((action, index) => toolCall(`call_${turn}_${index}`, action)) : [],
    usage: { input: 0, output: 0, cache_read: 0, cache_write: 0, reasoning: 0 },
  };
}

function labelOf(action: Action): string {
  return action.kind === 'run' && action.host !== undefined ? `run ${action.host}` : action.kind;
}

function toolCall(id: string, { kind, ...values }: Action): ToolCall {
  return { id, name: kind, arguments: JSON.stringify(values) };
}
