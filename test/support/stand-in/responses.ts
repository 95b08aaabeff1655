import { z } from 'zod';
import { CallLedger, callsOf, type Dialect, demand, parseStrictly, pieces, sign, standInUsage } from './dialect.js';

const name = z.string().regex(/^[\w-]{1,64}$/);
const call_id = z.string().min(1).max(64);
const status = z.enum(['completed', 'incomplete']).optional();
const item = z.union([
  z.strictObject({ type: z.undefined().optional(), role: z.enum(['user', 'assistant']), content: z.string().min(1) }),
  z.strictObject({
    type: z.literal('message'),
    id: z.string(),
    role: z.literal('assistant'),
    status,
    content: z.array(z.looseObject({ type: z.enum(['output_text', 'refusal']) })).min(1),
  }),
  z.strictObject({
    type: z.literal('reasoning'),
    id: z.string(),
    summary: z.array(z.strictObject({ type: z.literal('summary_text'), text: z.string() })),
    encrypted_content: z.string(),
  }),
  z.strictObject({ type: z.literal('function_call'), id: z.string(), call_id, name, arguments: z.string(), status }),
  z.strictObject({ type: z.literal('function_call_output'), call_id, output: z.string() }),
]);
const tool = z.strictObject({
  type: z.literal('function'),
  name,
  description: z.string(),
  parameters: z.looseObject({ type: z.literal('object') }),
  // Strict mode would refuse a schema with optional arguments.
  strict: z.literal(false),
});
const requestSchema = z.strictObject({
  model: z.string(),
  max_output_tokens: z.int().min(16),
  stream: z.literal(true),
  store: z.literal(false),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  instructions: z.string(),
  input: z.array(item).min(1),
  tools: z.array(tool).optional(),
  temperature: z.number().min(0).max(2).optional(),
  reasoning: z.looseObject({}).optional(),
});

export const responses: Dialect = {
  path: '/v1/responses',
  error: (status, message) => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code: null },
  }),

  read(body) {
    const { model, instructions, input, tools } = requestSchema.parse(body);
    const ledger = new CallLedger();
    const inputs: string[] = [];
    const isOurs = (entry?: z.infer<typeof item>) =>
      entry !== undefined && entry.type !== 'function_call_output' && !('role' in entry && entry.role === 'user');
    let turn = 0;
    for (const [index, entry] of input.entries()) {
      if (isOurs(entry) && !isOurs(input[index - 1])) turn++;
      if (entry.type === 'reasoning') {
        demand(entry.encrypted_content === sign(entry.id), 'The encrypted content could not be verified.');
        const next = input[index + 1]?.type;
        demand(next === 'message' || next === 'function_call', 'Reasoning came without its following item.');
      } else if (entry.type === 'function_call') {
        parseStrictly(entry.arguments);
        ledger.call(entry.call_id);
      } else if (entry.type === 'function_call_output') {
        ledger.answer(entry.call_id);
        inputs.push(entry.output);
      } else if (entry.role === 'user') {
        ledger.demandAnswered();
        inputs.push(entry.content);
      }
      if ('id' in entry && entry.id.endsWith('_reasoned')) {
        demand(input[index - 1]?.type === 'reasoning', `Item ${entry.id} came without its reasoning.`);
      }
    }
    ledger.demandAnswered();
    return { model, system: instructions, hasTools: Boolean(tools?.length), turn, inputs };
  },

  events(reply, { model, turn }) {
    const output: { id: string; type: string; [field: string]: unknown }[] = [];
    const idOf = (kind: string) =>
      `${kind}_${turn}_${output.length}${output.at(-1)?.type === 'reasoning' ? '_reasoned' : ''}`;
    if (reply.reasoning) {
      const summary = [{ type: 'summary_text', text: reply.reasoning }];
      output.push({ type: 'reasoning', id: idOf('rs'), summary, encrypted_content: sign(idOf('rs')) });
    }
    if (reply.text !== undefined) {
      const part =
        reply.ending === 'refusal'
          ? { type: 'refusal', refusal: reply.text }
          : { type: 'output_text', text: reply.text, annotations: [] };
      output.push({ type: 'message', id: idOf('msg'), role: 'assistant', status: 'completed', content: [part] });
    }
    for (const { id, ...call } of callsOf(reply, (place) => `call_${turn}_${place}`)) {
      output.push({ type: 'function_call', id: idOf('fc'), call_id: id, ...call, status: 'completed' });
    }
    const { inputTokens = standInUsage.input, outputTokens = standInUsage.output } = reply;
    const usage = {
      input_tokens: inputTokens,
      input_tokens_details: { cached_tokens: standInUsage.cache_read, cache_write_tokens: standInUsage.cache_write },
      output_tokens: outputTokens,
      output_tokens_details: { reasoning_tokens: standInUsage.reasoning },
      total_tokens: inputTokens + outputTokens,
    };
    const status = reply.ending === 'cut_off' ? 'incomplete' : 'completed';
    const incomplete_details = status === 'incomplete' ? { reason: 'max_output_tokens' } : null;
    const response = { id: `resp_${turn}`, object: 'response', model, error: null };
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      ...output.flatMap((item, output_index) => [
        { type: 'response.output_item.added', output_index, item: { type: item.type, id: item.id } },
        ...pieces(item.type === 'message' ? reply.text : (item.arguments as string)).map((delta) => ({
          type: item.type === 'message' ? 'response.output_text.delta' : 'response.function_call_arguments.delta',
          output_index,
          item_id: item.id,
          delta,
        })),
        { type: 'response.output_item.done', output_index, item },
      ]),
      { type: `response.${status}`, response: { ...response, status, incomplete_details, output, usage } },
    ].map((event, sequence_number) => ({ ...event, sequence_number }));
  },
};
