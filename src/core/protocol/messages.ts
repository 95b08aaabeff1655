import { z } from 'zod';

/** `input` includes cached tokens and `output` includes reasoning, for every provider. */
export const usageSchema = z.object({
  input: z.number(),
  output: z.number(),
  cache_read: z.number(),
  cache_write: z.number(),
  reasoning: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;

/** `arguments` is the text as the model wrote it, valid JSON or not. */
const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof toolCallSchema>;

export const replySchema = z.object({
  text: z.string(),
  reasoning: z.string(),
  tool_calls: z.array(toolCallSchema),
  /** `malformed_call`: the server could not parse the model's tool call. `context_overflow`: the window filled up. */
  ending: z.enum(['complete', 'cut_off', 'refusal', 'malformed_call', 'context_overflow']),
  /** The server's reason for that ending, such as the classifier behind a refusal. */
  ending_detail: z.string().optional(),
  /** Only when the server refused the model's output cap, and a lower one was sent. */
  lowered_output_cap: z.number().optional(),
  /** Null when the server reported none. */
  usage: usageSchema.nullable(),
  served_model: z.string().nullable(),
  served_by: z.string().nullable(),
  /** The provider's own message, which its adapter replays so that reasoning state comes back untouched. */
  native: z.unknown(),
});
export type Reply = z.infer<typeof replySchema>;

const toolResultSchema = z.object({ call_id: z.string(), text: z.string(), is_error: z.boolean() });

/** A scaffold's response to a reply: always exactly one message. */
export const answerSchema = z.discriminatedUnion('role', [
  z.object({ role: z.literal('user'), text: z.string() }),
  z.object({ role: z.literal('tool'), results: z.array(toolResultSchema) }),
]);
export type Answer = z.infer<typeof answerSchema>;

export type Message = Answer | { role: 'assistant'; reply: Reply };

export const toolDefinitionSchema = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
});
export type ToolDefinition = z.infer<typeof toolDefinitionSchema>;
