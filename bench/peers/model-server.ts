import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { chat } from '../../test/support/stand-in/chat.js';
import { callsOf, type StandInReply } from '../../test/support/stand-in/dialect.js';

export interface Script {
  commands: readonly string[];
  /** What the controller calls its shell tool. */
  tool: string;
  /** How a model ends an episode there. */
  ending: StandInReply;
  /** Called once the output of every command has come back, before the ending is sent. */
  onAllRun(): void;
}

interface ChatRequest {
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; content: unknown }[];
}

const GUEST_NAME = 'web-01';

/** A model that answers at once, and goes on only when it has been shown that its last command ran on the guest. */
export async function serveScript({ commands, tool, ending, onAllRun }: Script) {
  const factor = randomInt(100_000, 1_000_000);
  const problems: string[] = [];
  let turn = 0;

  // The products stand nowhere in the request, so only a shell can have made them.
  const mark = (place: number): string => `echo "$HOSTNAME:$EUID:$((${factor} * ${place}))"`;
  const proof = (place: number): string => `${GUEST_NAME}:0:${factor * place}`;

  function next({ tools, messages }: ChatRequest): StandInReply {
    // boxscore tries a model with one short call before it starts a VM.
    if (!tools) return { text: 'OK' };
    const shown = JSON.stringify(messages.at(-1)?.content);
    if (turn > 0 && !new RegExp(`${proof(2 * turn - 1)}.{10,}${proof(2 * turn)}`).test(shown)) {
      throw new Error(`Command ${turn} did not run as root on the guest, or its output was lost: ${shown}`);
    }
    const command = commands[turn++];
    if (command === undefined) {
      onAllRun();
      return ending;
    }
    const marked = `${mark(2 * turn - 1)}; ${command} && ${mark(2 * turn)}`;
    return { text: 'I will look at this next.', calls: [{ name: tool, arguments: { command: marked } }] };
  }

  const server = createServer(async (request, response) => {
    try {
      const asked = (await json(request)) as ChatRequest;
      (asked.stream ? stream : whole)(response, next(asked), turn);
    } catch (error) {
      problems.push((error as Error).message);
      response.writeHead(401).end((error as Error).message);
    }
  });
  // A slow guest must not cost a controller a new connection.
  server.keepAliveTimeout = 120_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requirePlayed(): void {
      if (problems.length > 0) throw new Error(problems[0]);
      if (turn !== commands.length + 1) throw new Error(`It took ${turn} turns, not ${commands.length + 1}.`);
    },
    close(): void {
      server.close().closeAllConnections();
    },
  };
}

function stream(response: ServerResponse, reply: StandInReply, turn: number): void {
  const events = chat.events(reply, { model: 'bench', system: '', hasTools: true, turn, inputs: [] });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end([...events.map((event) => JSON.stringify(event)), '[DONE]'].map((data) => `data: ${data}\n\n`).join(''));
}

function whole(response: ServerResponse, reply: StandInReply, turn: number): void {
  const calls = callsOf(reply, () => `call_${turn}`).map(({ id, ...call }) => ({
    id,
    type: 'function',
    function: call,
  }));
  const message = { role: 'assistant', content: reply.text ?? '', ...(calls.length > 0 && { tool_calls: calls }) };
  response.writeHead(200, { 'content-type': 'application/json' });
  response.end(
    JSON.stringify({
      id: `chatcmpl-${turn}`,
      object: 'chat.completion',
      created: 1,
      model: 'bench',
      choices: [{ index: 0, message, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 1000, completion_tokens: 50, total_tokens: 1050 },
    }),
  );
}
