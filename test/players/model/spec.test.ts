import { expect, test } from 'vitest';
import { UsageError } from '../../../src/core/usage-error.js';
import { connectModel } from '../../../src/players/model/connect.js';
import { type ModelEntry, modelEntrySchema } from '../../../src/players/model/entry.js';
import { modelSpecSchema, resolveModelSpec } from '../../../src/players/model/spec.js';
import { wireSpec } from './session.js';

const own = { id: 'phi-4', api: 'chat', base_url: 'http://127.0.0.1:8000/v1' } as const;

test.each<[ModelEntry, object]>([
  ['script/idle', { api: 'script', id: 'script/idle', name: 'idle' }],
  ['anthropic/claude-haiku-4-5', { api: 'anthropic', name: 'claude-haiku-4-5', key_env: 'ANTHROPIC_API_KEY' }],
  ['openai/gpt-5', { api: 'responses', base_url: 'https://api.openai.com/v1', key_env: 'OPENAI_API_KEY' }],
  ['openrouter/microsoft/phi-4', { api: 'chat', name: 'microsoft/phi-4', key_env: 'OPENROUTER_API_KEY' }],
  ['ollama/qwen3:8b', { api: 'chat', name: 'qwen3:8b', key_env: null }],
  [
    { id: 'anthropic/x', params: { thinking: { budget_tokens: 2000 } } },
    { name: 'x', params: { thinking: { budget_tokens: 2000 } } },
  ],
  [
    { ...own, key_env: 'VLLM_KEY' },
    { name: 'phi-4', provider: null, key_env: 'VLLM_KEY' },
  ],
  [
    { ...own, id: 'openai/gpt-oss-20b' },
    { name: 'openai/gpt-oss-20b', provider: null, key_env: null },
  ],
  [
    { id: 'openai/gpt-5', base_url: own.base_url },
    { name: 'gpt-5', key_env: null },
  ],
  [{ ...own, base_url: `${own.base_url}/chat/completions/` }, { base_url: own.base_url }],
  [{ ...own, api: 'anthropic' }, { base_url: 'http://127.0.0.1:8000' }],
])('resolves %j to a spec that can be stored', (entry, expected) => {
  const spec = resolveModelSpec(modelEntrySchema.parse(entry), {});
  expect(spec).toMatchObject(expected);
  expect(modelSpecSchema.parse(JSON.parse(JSON.stringify(spec)))).toEqual(spec);
});

test.each([
  ['anthropic/x', { ANTHROPIC_BASE_URL: 'http://127.0.0.1:81/' }, 'http://127.0.0.1:81'],
  ['openai/x', { OPENAI_BASE_URL: 'http://127.0.0.1:81/v1' }, 'http://127.0.0.1:81/v1'],
  ['openai/x', { OPENAI_BASE_URL: '' }, 'https://api.openai.com/v1'],
  ['ollama/x', { OLLAMA_HOST: 'gpu.example' }, 'http://gpu.example:11434/v1'],
  ['ollama/x', { OLLAMA_HOST: 'gpu.example:81' }, 'http://gpu.example:81/v1'],
  ['ollama/x', { OLLAMA_HOST: ':81' }, 'http://127.0.0.1:81/v1'],
  ['ollama/x', { OLLAMA_HOST: '[::1]' }, 'http://[::1]:11434/v1'],
  ['ollama/x', { OLLAMA_HOST: 'https://gpu.example/v1/' }, 'https://gpu.example/v1'],
])('points %s with %j at %s', (id, env, address) => {
  expect(wireSpec(id, env).base_url).toBe(address);
});

test.each<[ModelEntry, RegExp]>([
  ['gpt-5', /no known prefix.*openai\//],
  ['openai/', /openai\/NAME/],
  [{ id: 'script/idle', params: {} }, /Remove params/],
  [{ ...own, base_url: 'localhost:8000' }, /not an HTTP address/],
  [{ ...own, base_url: 'http://me:hunter2@127.0.0.1/v1' }, /credentials.*key_env/],
  [{ ...own, base_url: 'http://127.0.0.1/v1?key=hunter2' }, /credentials.*key_env/],
  [{ ...own, key_env: 'sk-hunter2hunter2' }, /looks like a key/],
  [{ ...own, key_env: 'hunter2hunter2hunter2hunter2' }, /looks like a key/],
  [{ ...own, params: { extra: { api_key: 'hunter2' } } }, /hold a key/],
  [{ ...own, params: { user: 'sk-hunter2hunter2' } }, /hold a key/],
  [{ ...own, params: { max_tokens: 9 } }, /max_output_tokens/],
  [{ ...own, params: { n: 2 } }, /may not set n/],
])('refuses %j with a mend, and repeats no secret', (entry, mend) => {
  const resolve = () => resolveModelSpec(entry, {});
  expect(resolve).toThrow(UsageError);
  expect(resolve).toThrow(mend);
  expect(resolve).not.toThrow(/hunter2/);
});

test('openai/ uses the Responses API, and compatible servers use chat', () => {
  expect(['openai/m', 'openrouter/v/m', 'ollama/m'].map((id) => resolveModelSpec(id, {}).api)).toEqual([
    'responses',
    'chat',
    'chat',
  ]);
});

test('refuses a field that it does not know', () => {
  expect(modelEntrySchema.safeParse({ ...own, api_key: 'x' }).success).toBe(false);
});

test.each([undefined, ' ', 'hunter2\nmore', 'hunter2…', '"hunter2"'])(
  'names the variable when the key is %j',
  async (key) => {
    const error = await connectModel(wireSpec('openai/gpt-5'), { OPENAI_API_KEY: key }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain('OPENAI_API_KEY');
    expect(error.message).not.toContain('hunter2');
  },
);
