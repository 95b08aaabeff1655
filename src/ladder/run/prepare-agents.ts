import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Budget, Model } from '../../core/protocol/model.js';
import { UsageError } from '../../core/usage-error.js';
import type { Player } from '../../episode/player.js';
import { type HostInventory, sshEntriesOf } from '../../hosts/inventory.js';
import { presetAgent } from '../../players/agent/presets/presets.js';
import { sandboxProblem } from '../../players/agent/sandbox/check.js';
import type { InstallOptions } from '../../players/model/local/store.js';
import type { AgentSpec } from '../plan/agents.js';
import { type PlayableLadder, secretsOf } from './inputs.js';

type PlayerMaker = (model: Model, budget: Budget, saveLog: (text: string) => Promise<void>) => Player;
/** By an agent's name, what makes its player for one try. */
export type AgentPlayers = ReadonlyMap<string, PlayerMaker>;

/** Tries the sandbox, and installs the presets. No sandbox will show `paths`, or what leads to the user's hosts. */
export async function prepareAgents(
  ladder: PlayableLadder,
  inventory: HostInventory | undefined,
  paths: readonly string[],
  options: InstallOptions,
): Promise<AgentPlayers> {
  if (ladder.agents.length === 0) return new Map();
  await requireSandbox(ladder.agents);
  // Imported only now, because the MCP SDK is slow to load.
  const { agentPlayer } = await import('../../players/agent/agent-player.js');
  const { agentModel } = await import('../../players/agent/proxy/agent-model.js');
  const hidden = [...paths, 'receipts', join(homedir(), '.ssh'), ...filesOf(inventory)].map((path) => resolve(path));
  const keys = secretsOf(ladder);
  const players = new Map<string, PlayerMaker>();
  for (const { name, program, planned, hide } of ladder.agents) {
    const agent = typeof program === 'string' ? await presetAgent(program, options) : program;
    const setup = { agent, sandboxed: planned.sandboxed, hide: [...hide, ...hidden], keys };
    players.set(name, (model, budget, saveLog) => agentPlayer({ ...setup, model: agentModel(model, budget), saveLog }));
  }
  return players;
}

async function requireSandbox(agents: readonly AgentSpec[]): Promise<void> {
  const problem = agents.some(({ planned }) => planned.sandboxed) ? await sandboxProblem() : undefined;
  if (!problem) return;
  throw new UsageError(
    `Agents need a sandbox, and none can be made here (${problem.cause}). ${problem.remedy}\n` +
      'Or put sandbox: false in the ladder. The agents then run with your rights, and are not ranked.',
  );
}

function filesOf(inventory: HostInventory | undefined): string[] {
  if (!inventory) return [];
  const hops = sshEntriesOf(inventory).flatMap((host) => [host, ...(host.jump ?? [])]);
  return [inventory.path, ...hops.flatMap(({ identity }) => identity ?? [])];
}
