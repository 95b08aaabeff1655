import { z } from 'zod';

export const wireApiSchema = z.enum(['chat', 'responses', 'anthropic']);
export type WireApi = z.infer<typeof wireApiSchema>;

/** USD per million tokens. */
export const priceSchema = z.strictObject({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cache_read: z.number().nonnegative().optional(),
  cache_write: z.number().nonnegative().optional(),
});
export type Price = z.infer<typeof priceSchema>;

const wordSchema = z.string().trim().min(1);

/** A model as a ladder names it. */
export const modelEntrySchema = z.union([
  // YAML reads `a, b`, and lines that lack their dashes, as one name.
  wordSchema.regex(/^[^\s,]*$/, "a model's name has no space or comma. Write several models as [a, b]."),
  z.strictObject({
    id: wordSchema,
    api: wireApiSchema.optional(),
    base_url: wordSchema.optional(),
    name: wordSchema.optional(),
    key_env: wordSchema.optional(),
    headers_env: z.record(z.string(), wordSchema).optional(),
    price: priceSchema.optional(),
    max_output_tokens: z.int().positive().optional(),
    params: z.record(z.string(), z.unknown()).optional(),
    weights: wordSchema.optional(),
    sha256: wordSchema.regex(/^[0-9a-f]{64}$/i, 'a SHA-256 is 64 hexadecimal digits.').optional(),
    chat_template: wordSchema.optional(),
    context_tokens: z.int().positive().optional(),
    threads: z.int().positive().optional(),
  }),
]);
export type ModelEntry = z.infer<typeof modelEntrySchema>;
export type ModelFields = Exclude<ModelEntry, string>;
