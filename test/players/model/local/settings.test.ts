import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { judgeSpecOf } from '../../../../src/ladder/plan/judge-spec.js';
import type { ModelEntry } from '../../../../src/players/model/entry.js';
import { withPathsFrom } from '../../../../src/players/model/local/settings.js';
import { modelSpecSchema } from '../../../../src/players/model/spec.js';
import { wireSpec } from '../session.js';

const sha256 = 'ab'.repeat(32);
const hub = { kind: 'hub', repo: 'own/repo', revision: 'abc123', path: 'q/m.gguf' };

test('a named local model is pinned and free, needs no key, and can be stored', () => {
  const spec = wireSpec('local/SmolLM2-135M');
  expect(modelSpecSchema.parse(spec)).toEqual(spec);
  expect(spec).toMatchObject({ provider: 'local', key_env: null, price: { input: 0, output: 0 } });
  expect(spec.local?.sha256).toMatch(/^[0-9a-f]{64}$/);
});

test.each([
  ['hf://own/repo@abc123/q/m.gguf', hub],
  ['https://huggingface.co/own/repo/blob/abc123/q/m.gguf', hub],
  ['https://huggingface.co/own/repo/resolve/abc123/q/m.gguf?download=true', hub],
  ['../m.gguf', { kind: 'file', path: '/a/m.gguf' }],
  ['~/m.gguf', { kind: 'file', path: `${homedir()}/m.gguf` }],
])('reads the weights %s in a ladder in /a/b', (weights, expected) => {
  const entry = withPathsFrom('/a/b', { id: 'local/m', weights, sha256: sha256.toUpperCase(), chat_template: 't' });
  expect(wireSpec(entry).local).toMatchObject({ weights: expected, sha256, chat_template: '/a/b/t' });
});

test.each<[ModelEntry, RegExp]>([
  ['local/', /local\/NAME/],
  ['local/constructor', /Choose from local\/smollm2-1.7b/],
  [{ id: 'local/m', weights: 'm.gguf' }, /no sha256/],
  [{ id: 'local/smollm2-135m', sha256 }, /no weights/],
  [{ id: 'local/m', weights: 'hf://own/repo/m.gguf', sha256 }, /@REVISION/],
  [{ id: 'local/m', weights: 'hf://own/repo@abc/model.safetensors', sha256 }, /GGUF/],
  [{ id: 'local/m', weights: 'm-00001-of-00002.gguf', sha256 }, /--merge/],
  [{ id: 'local/smollm2-135m', key_env: 'KEY' }, /Remove key_env/],
  [{ id: 'ollama/m', context_tokens: 4096 }, /context_tokens can be set only for local/],
])('refuses %j with a mend', (entry, mend) => {
  expect(() => wireSpec(entry)).toThrow(mend);
});

test("with both api and base_url, local/ is only a label for the user's own server", () => {
  expect(wireSpec({ id: 'local/m', api: 'chat', base_url: 'http://127.0.0.1:8000/v1' }).local).toBeUndefined();
});

test('the same weights under another name cannot be their own judge', () => {
  const tested = [wireSpec({ id: 'local/one', weights: 'one.gguf', sha256 })];
  expect(() => judgeSpecOf({ id: 'local/two', weights: 'two.gguf', sha256 }, tested)).toThrow('also under test');
  expect(judgeSpecOf('local/smollm2-135m', tested).id).toBe('local/smollm2-135m');
});
