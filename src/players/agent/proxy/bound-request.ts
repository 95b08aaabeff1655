import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import type { WireApi } from '../../model/entry.js';
import { isObject, type JsonObject } from '../../model/providers/json-object.js';
import { CLIENT_TOOL, DROPPED_BETA, FORWARDED_FIELDS, REFUSED_FIELDS, TEXT_CONTENT } from './request-rules.js';

/** An agent's request, reduced to one text reply of the planned model at its normal price. */
export interface BoundRequest {
  body: JsonObject;
  /** The agent's own output cap. */
  maxOutputTokens: number | undefined;
  stream: boolean;
}

/** The request cannot be bounded. The agent is given the message. */
export class RefusedRequest extends Error {}

const CODEX_FORMAT_HEADER = 'x-openai-internal-codex-responses-lite';
const MAX_DEPTH = 100;
const capSchema = z.int().positive().nullish();
const requestSchema = z.looseObject({
  model: z.string(),
  stream: z.boolean().nullish(),
  n: z.literal(1).nullish(),
  max_tokens: capSchema,
  max_completion_tokens: capSchema,
  max_output_tokens: capSchema,
});

/** `cacheMark` replaces the agent's own marks, since a longer lifetime costs more. */
export function boundRequest(json: string, api: WireApi, modelName: string, cacheMark: unknown): BoundRequest {
  const parsed = requestSchema.safeParse(parseJson(json));
  if (!parsed.success) throw new RefusedRequest(`The request is not valid. ${z.prettifyError(parsed.error)}`);
  const request = parsed.data;
  if (request.model !== modelName) throw new RefusedRequest(`This key can only call the model ${modelName}.`);
  const refused = [...REFUSED_FIELDS].find((name) => request[name]);
  if (refused) throw new RefusedRequest(`${refused} is not supported. Send the whole conversation in each request.`);

  const forwarded = Object.entries(request).filter(
    ([name, value]) => FORWARDED_FIELDS[api].has(name) && value !== null,
  );
  const body = bound(Object.fromEntries(forwarded), cacheMark, 0);
  if (isObject(body.reasoning)) {
    // OpenAI's "pro" mode runs the model several times.
    const { mode: _mode, ...reasoning } = body.reasoning;
    body.reasoning = reasoning;
  }
  if (!Array.isArray(body.tools) || body.tools.length === 0) {
    delete body.tools;
    // Some providers refuse these without tools.
    if (api === 'chat') for (const name of ['tool_choice', 'parallel_tool_calls']) delete body[name];
  }
  const maxOutputTokens = request.max_output_tokens ?? request.max_completion_tokens ?? request.max_tokens ?? undefined;
  return { body, maxOutputTokens, stream: request.stream === true };
}

/** The headers of an agent that are sent on. They say how its request is to be read. */
export function forwardedHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  const betas = (String(headers['anthropic-beta'] ?? '').match(/[\w.-]+/g) ?? []).filter(
    (beta) => !DROPPED_BETA.test(beta),
  );
  return {
    ...(betas.length > 0 && { 'anthropic-beta': betas.join(',') }),
    ...(headers[CODEX_FORMAT_HEADER] === 'true' && { [CODEX_FORMAT_HEADER]: 'true' }),
  };
}

/** Codex offers its tools to some models as an item of `input`. */
export function offersTools({ tools, input }: JsonObject): boolean {
  return Boolean(tools) || (Array.isArray(input) && input.some((item) => item.tools?.length > 0));
}

/** Walks the request, its messages, their blocks and the tools. It does not enter a tool's schema or a call's input. */
function bound(given: JsonObject, cacheMark: unknown, depth: number): JsonObject {
  if (depth > MAX_DEPTH) throw new RefusedRequest('The request is nested too deeply.');
  const fields = { ...given };
  const inner = (each: JsonObject): JsonObject => bound(each, cacheMark, depth + 1);
  if (fields.cache_control) fields.cache_control = cacheMark;
  if (fields.tools) fields.tools = listOf(fields.tools).filter(isClientTool).map(inner);
  for (const name of ['messages', 'system', 'instructions', 'content', 'output', ...(depth === 0 ? ['input'] : [])]) {
    if (typeof fields[name] === 'object' && fields[name] !== null)
      fields[name] = listOf(fields[name]).map(requireText).map(inner);
  }
  return fields;
}

function isClientTool({ type, execution }: JsonObject): boolean {
  if (type === 'tool_search') return execution === 'client';
  return CLIENT_TOOL.test(String(type ?? 'custom'));
}

function requireText(part: JsonObject): JsonObject {
  // An item with neither a type nor a role refers to one that the provider has stored.
  const media = ['audio', 'images', 'image_url', 'file'].find((name) => part[name]);
  const type = media ?? part.type ?? (part.role ? 'message' : 'item_reference');
  if (TEXT_CONTENT.has(type as string)) return part;
  throw new RefusedRequest(`Content of type ${JSON.stringify(type).slice(0, 60)} is not supported. Send only text.`);
}

function listOf(value: unknown): JsonObject[] {
  if (Array.isArray(value) && value.every(isObject)) return value;
  throw new RefusedRequest('Messages, their content and tools must be lists of objects.');
}

function parseJson(json: string): unknown {
  try {
    // With a reviver, JSON that is too deep to be written out again throws here.
    return JSON.parse(json, (_name, value) => value);
  } catch {
    throw new RefusedRequest(
      'The request is not JSON, or is nested too deeply. Compressed requests are not supported.',
    );
  }
}
