import { z } from 'zod';
import type { WireApi } from '../entry.js';

export const providerNameSchema = z.enum(['anthropic', 'openai', 'openrouter', 'ollama']);
export type ProviderName = z.infer<typeof providerNameSchema>;

export interface Provider {
  api: WireApi;
  baseUrl: string;
  /** The variable by which the provider's own tools are pointed elsewhere. */
  baseUrlEnv: string | null;
  keyEnv: string | null;
}

/** What each prefix of a model's name stands for. */
export const providers: Record<ProviderName, Provider> = {
  anthropic: {
    api: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    baseUrlEnv: 'ANTHROPIC_BASE_URL',
    keyEnv: 'ANTHROPIC_API_KEY',
  },
  // Chat Completions refuses tools with reasoning on recent OpenAI models.
  openai: {
    api: 'responses',
    baseUrl: 'https://api.openai.com/v1',
    baseUrlEnv: 'OPENAI_BASE_URL',
    keyEnv: 'OPENAI_API_KEY',
  },
  openrouter: { api: 'chat', baseUrl: 'https://openrouter.ai/api/v1', baseUrlEnv: null, keyEnv: 'OPENROUTER_API_KEY' },
  ollama: { api: 'chat', baseUrl: 'http://127.0.0.1:11434/v1', baseUrlEnv: 'OLLAMA_HOST', keyEnv: null },
};

/** Reads OLLAMA_HOST as Ollama does: without a scheme it means HTTP, and then port 11434 unless one is given. */
export function ollamaUrl(host: string): string {
  const withScheme = host.includes('://')
    ? host
    : `http://${host.replace(/^(?=:\d)/, '127.0.0.1').replace(/^(\[.*\]|[^:/]+)(?=\/|$)/, '$1:11434')}`;
  return withScheme.replace(/(\/v1)?\/*$/, '/v1');
}
