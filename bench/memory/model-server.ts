import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

const THOUGHT = 'The last output does not settle it, so the next step is to look at what the services have logged. ';
const SUMMARY = 'I read the alerts and the logs, restarted the service that was at fault, and checked it again.';
const EVENTS_PER_REPLY = 6;

/** A chat API on loopback that answers at once: a command for each turn but the last, and then a claim of every fix. */
export async function serveModel(turns: number, alertIds: readonly string[]) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { model, messages, tools } = JSON.parse(body);
    const turn = messages.filter(({ role }) => role === 'assistant').length + 1;
    const command = `journalctl --no-pager -n ${10 * turn}; systemctl --failed`;
    const alerts = alertIds.filter((id) => messages[1].content.includes(id));
    const claims = alerts.map((alert) => ({ alert, status: 'fixed' }));
    const [name, given, block] =
      turn < turns
        ? ['run', { command }, command]
        : ['finish', { summary: SUMMARY, claims }, [...alerts.map((id) => `${id}: fixed`), SUMMARY].join('\n')];
    const call = {
      index: 0,
      id: `call_${turn}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(given) },
    };
    const deltas = [
      ...Array(EVENTS_PER_REPLY - 1).fill({ content: THOUGHT }),
      tools ? { tool_calls: [call] } : { content: `\n\`\`\`${name}\n${block}\n\`\`\`` },
    ];
    const events = [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: tools ? 'tool_calls' : 'stop' }] },
      { choices: [], usage: { prompt_tokens: Math.ceil(body.length / 4), completion_tokens: 150 } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      `${events.map((event) => `data: ${JSON.stringify({ model, ...event })}\n\n`).join('')}data: [DONE]\n\n`,
    );
  });
  // A busy controller must not find a connection closed under it.
  server.keepAliveTimeout = 600_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = (): void => server.close().closeAllConnections();
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}
