import { expect, test } from 'vitest';
import { scriptedModel } from '../../src/models/scripted.js';
import { reply } from '../protocol/replies.js';

const model = scriptedModel('script/test', [[{ kind: 'run', command: 'a' }], [{ kind: 'run', command: 'b' }]]);
const exchange = [
  { role: 'assistant', reply: reply('') },
  { role: 'user', text: '' },
];
const ask = (turn, signal = new AbortController().signal) =>
  model.call({ system: '', tools: [], messages: Array(turn).fill(exchange).flat() }, signal);

test('takes its turn from the conversation, and costs nothing', async () => {
  expect(await ask(1)).toMatchObject({ costUsd: 0, reply: { text: '```run\nb\n```', usage: { input: 0, output: 0 } } });
  expect((await ask(0)).reply.text).toBe('```run\na\n```');
  expect(model.scripted).toBe(true);
});

test('writes prose once the script has run out', async () => {
  expect((await ask(2)).reply).toMatchObject({ text: expect.stringMatching(/^[\w .]+$/), tool_calls: [] });
});

test('rejects when aborted', async () => {
  await expect(ask(0, AbortSignal.abort())).rejects.toThrow();
});
