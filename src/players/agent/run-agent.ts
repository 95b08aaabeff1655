import { randomBytes } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { setAwakeTimeout } from '../../core/util/awake-time.js';
import { linkAbort } from '../../core/util/linked-abort.js';
import type { ModelProxy } from './agent.js';
import type { AgentFolder } from './agent-folder.js';
import type { AgentLog } from './agent-log.js';
import type { AgentSetup } from './agent-player.js';
import type { AgentSession } from './agent-session.js';
import { commandHandler } from './command-server.js';
import { mcpHandler } from './mcp-server.js';
import { type Exit, launch } from './sandbox/launch.js';

/** After the end, the agent has this long to read its last result and write its log. Its calls are refused. */
const EXIT_GRACE_MS = 2000;

/** Opens the agent's endpoints, and runs it until it exits or the episode ends. */
export async function runAgent(
  folder: AgentFolder,
  { agent, model, sandboxed, hide }: AgentSetup,
  agentSession: AgentSession,
  proxy: ModelProxy,
  log: AgentLog,
  signal: AbortSignal,
): Promise<Exit> {
  // Without the sandbox, every user of this machine can reach the port, and the tools give root on the host.
  const mcpPath = `/${randomBytes(16).toString('hex')}/mcp`;
  const commands = commandHandler(agentSession, agentSession.session.task.roles);
  const routes = new Map([
    [mcpPath, mcpHandler(agentSession)],
    [`${mcpPath}/run`, commands],
    [`${mcpPath}/finish`, commands],
  ]);
  await folder.serve('mcp.sock', (request, response) => (routes.get(request.url ?? '') ?? notFound)(request, response));
  await folder.serve('run.sock', commands);
  await folder.serve('model.sock', proxy.handler);
  for (const [name, text] of Object.entries(agent.files ?? {})) await folder.write(name, text);

  const graceOver = new AbortController();
  let cancelGrace = (): void => {};
  const beginGrace = (): void => {
    cancelGrace = setAwakeTimeout(() => graceOver.abort(), EXIT_GRACE_MS);
  };
  if (agentSession.ended.aborted) graceOver.abort();
  agentSession.ended.addEventListener('abort', beginGrace);
  const kill = linkAbort(signal, graceOver.signal);
  try {
    return await launch(
      {
        ...{ command: agent.command, mount: agent.mount, cwd: agent.cwd, folder: folder.path, sandboxed },
        hide: [...hide, ...(agent.hide ?? [])],
        env: {
          ...agent.env,
          BOXSCORE_MODEL_KEY: agentSession.key,
          BOXSCORE_MODEL_NAME: model.name,
          BOXSCORE_MODEL_API: model.api,
        },
        bridges: [
          { variable: 'BOXSCORE_MCP_URL', socket: 'mcp.sock', path: mcpPath },
          { variable: 'BOXSCORE_MODEL_URL', socket: 'model.sock', path: proxy.basePath },
        ],
        onOutput: (text) => log.write(text),
      },
      kill.signal,
    );
  } finally {
    agentSession.ended.removeEventListener('abort', beginGrace);
    cancelGrace();
    kill.unlink();
  }
}

const notFound: RequestListener = (_request, response) => void response.writeHead(404).end();
