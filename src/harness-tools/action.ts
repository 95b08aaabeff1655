import { Ajv, type ErrorObject } from 'ajv';
import { actionSchema, invalid, type ReadAction } from '../protocol/actions.js';
import type { ToolCall, ToolDefinition } from '../protocol/messages.js';
import { answeringTools } from './tools.js';

export function readAction(call: ToolCall, offered: readonly ToolDefinition[] = answeringTools): ReadAction {
  const tool = offered.find(({ name }) => name === call.name);
  if (!tool) {
    return invalid(
      `There is no tool ${quote(call.name)}. The tools are ${offered.map(({ name }) => name).join(', ')}.`,
    );
  }
  // Ajv compiles each schema once.
  const validate = ajv.compile<object>(tool.parameters);

  let values: unknown;
  try {
    // Some servers send nothing at all for a call without arguments.
    values = JSON.parse(call.arguments.trim() || '{}');
  } catch (error) {
    return invalid(`The arguments of ${call.name} are not valid JSON: ${(error as Error).message}.`);
  }
  if (!validate(values)) {
    const errors = (validate.errors ?? []).slice(0, 5).map(explain);
    return invalid(`The arguments of ${call.name} do not fit its schema: ${errors.join('; ')}.`);
  }

  const action = actionSchema.parse({ ...values, kind: call.name });
  return action.kind === 'run' && !action.command.trim() ? invalid('A run call needs a command.') : action;
}

// The schemas are our own. Holding them to JSON Schema's would compile that too, at several times their cost.
const ajv = new Ajv({ allErrors: true, meta: false, validateSchema: false });

function explain({ instancePath, keyword, message, params }: ErrorObject): string {
  const place = instancePath.slice(1) || 'the arguments';
  if (keyword === 'additionalProperties') return `${place} must not have ${quote(params.additionalProperty)}`;
  if (keyword === 'enum') return `${place} must be one of ${params.allowedValues.join(', ')}`;
  return `${place} ${message}`;
}

function quote(name: string): string {
  return JSON.stringify(name.slice(0, 80));
}
