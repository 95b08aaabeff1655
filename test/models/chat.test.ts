import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinDeltas } from '../../src/models/chat-message.js';
import { connectModel } from '../../src/models/connect.js';
import { session, wireSpec } from './session.js';

const call = (command: string, more = {}) => ({
  function: { name: 'run', arguments: JSON.stringify({ command }) },
  ...more,
});

function streamOf(deltas: object[], last = {}) {
  const chunks = deltas.map((delta) => ({ choices: [{ delta }] }));
  return { fault: 'events' as const, events: [...chunks, { choices: [{ finish_reason: 'stop' }], ...last }] };
}

test('takes calls that come with finish reason stop, under one index or none', async () => {
  const calls = [call('a', { index: 0 }), call('b', { index: 0 }), call('c'), call('d')];
  const { turn } = await session('chat', [streamOf([{ tool_calls: calls }])]);
  const { parsed, reply } = await turn();
  expect(parsed).toEqual({ kind: 'actions', actions: [...'abcd'].map((command) => ({ kind: 'run', command })) });
  expect(reply.usage).toBeNull();
});

test('replays reasoning under the keys that it came with, and no others', async () => {
  const piece = { type: 'reasoning.text', index: 0 };
  const sealed = { type: 'reasoning.encrypted', index: 0, data: 'abc' };
  const extra_content = { google: { thought_signature: 'sig' } };
  const { turn, sent } = await session('chat', [
    streamOf([
      { reasoning: 'Lo', reasoning_content: null, reasoning_details: [{ ...piece, text: 'Lo', signature: '' }] },
      { reasoning: 'ok', reasoning_details: [{ ...piece, text: 'ok' }] },
      { reasoning_details: [{ ...piece, signature: 'signed' }, sealed, sealed] },
      { tool_calls: [call('ls', { id: 'functions.run:0', extra_content })] },
    ]),
  ]);
  expect((await turn()).reply.reasoning).toBe('Look');
  await turn();
  expect(sent()[2]).toEqual({
    role: 'assistant',
    content: '',
    reasoning: 'Look',
    reasoning_details: [{ ...piece, text: 'Look', signature: 'signed' }, sealed, sealed],
    tool_calls: [call('ls', { id: 'functions.run:0', type: 'function', extra_content })],
  });
});

test('keeps thinking parts out of the text, and replays them', async () => {
  const thinking = { type: 'thinking', thinking: [{ type: 'text', text: 'Draft.' }] };
  const { turn, sent } = await session('chat', [streamOf([{ content: [thinking] }, { content: 'Final.' }])]);
  expect((await turn()).reply).toMatchObject({ text: 'Final.', reasoning: 'Draft.' });
  await turn();
  expect(sent()[2]).toEqual({ role: 'assistant', content: [thinking, { type: 'text', text: 'Final.' }] });
});

test('gives a Mistral model ids of nine letters or digits', async () => {
  const calls = ['chatcmpl-tool-1', 'Ab3Ab3Ab3'].map((id) => ({ id, name: 'run', arguments: { command: 'ls' } }));
  const { turn } = await session('chat', [{ calls }], { entry: { name: 'mistralai/Mistral-Small' } });
  expect((await turn()).reply.tool_calls.map(({ id }) => id)).toEqual(['c00000000', 'Ab3Ab3Ab3']);
  expect((await turn()).reply.text).toBe('Done.');
});

test('records who served the call, and counts reasoning that only the total shows', async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 45 };
  const { turn } = await session('chat', [streamOf([{ content: 'Hi' }], { model: 'm-0613', provider: 'Acme', usage })]);
  expect((await turn()).reply).toMatchObject({
    served_model: 'm-0613',
    served_by: 'Acme',
    usage: { input: 10, output: 35 },
  });
});

test.each(['error', 'abort', 'insufficient_system_resource'])(
  "finish reason %s is the server's failure, and no reply of the model's",
  async (finish_reason) => {
    const { failure } = await session('chat', [streamOf([{ content: 'Hi' }], { choices: [{ finish_reason }] })]);
    expect(await failure()).toMatchObject({ kind: 'transient', billed: 'unknown' });
  },
);

test('names the cap as each endpoint wants it', async () => {
  const openai = await connectModel(wireSpec({ id: 'openai/gpt-5', api: 'chat' }), { OPENAI_API_KEY: 'k' });
  const ollama = await connectModel(wireSpec('ollama/qwen3'), {});
  const caps = [openai, ollama].map(({ settings }) => Object.keys(settings).filter((name) => name.startsWith('max_')));
  expect(caps).toEqual([['max_completion_tokens'], ['max_tokens']]);
});

test('joins interleaved fragments into the calls that were written, however they are cut', () => {
  const property = fc.property(fc.array(fc.array(fc.string()), { maxLength: 4 }), (calls) => {
    const openings = calls.map((_, index) => ({ index, function: { name: 'run' } }));
    const fragments = calls
      .flatMap((pieces, index) => pieces.map((piece, order) => ({ order, index, function: { arguments: piece } })))
      .sort((a, b) => a.order - b.order);
    const joined = joinDeltas([...openings, ...fragments].map((fragment) => ({ tool_calls: [fragment] })));
    expect(joined.tool_calls.map((made) => made.function.arguments)).toEqual(calls.map((pieces) => pieces.join('')));
  });
  fc.assert(property, { seed: 1 });
});
