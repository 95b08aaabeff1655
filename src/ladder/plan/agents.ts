import { basename, resolve } from 'node:path';
import { nearest } from '../../core/files/nearest.js';
import { OUTSIDE, playedInSchema, scaffoldNameSchema } from '../../core/protocol/scaffold.js';
import { UsageError } from '../../core/usage-error.js';
import { sha256 } from '../../core/util/sha256.js';
import type { Agent } from '../../players/agent/agent.js';
import { PRESET_NAMES, PRESETS, type PresetName } from '../../players/agent/presets/presets.js';
import { checkMounts } from '../../players/agent/sandbox/mounts.js';
import { userAgent } from '../../players/agent/user-agent.js';
import type { ModelSpec } from '../../players/model/spec.js';
import type { PlannedAgent } from '../../receipts/formats/planned.js';
import { scanMounts } from './agent-files.js';
import type { Ladder } from './ladder-file.js';

/** An agent of a ladder, with its paths on this machine. */
export interface AgentSpec {
  name: string;
  planned: PlannedAgent;
  program: PresetName | Agent;
  /** The packs, and the run folders inside its mounts. Both hold answers. */
  hide: string[];
}

const BUILT_IN: readonly string[] = scaffoldNameSchema.options;

/** The ladder's scaffolds in the plan's order: text, tools, then agents by name. By default, all but the presets. */
export function scaffoldsOf({ scaffolds, agents = {} }: Ladder): string[] {
  const own = Object.keys(agents);
  for (const name of own) {
    if ([...BUILT_IN, ...PRESET_NAMES, OUTSIDE].includes(name))
      throw new UsageError(`agents: the name ${name} is built in. Give your agent another.`);
    if (!playedInSchema.safeParse(name).success)
      throw new UsageError(
        `agents: a name starts with a letter and has up to 32 of a-z, 0-9, - and _, unlike "${name}".`,
      );
  }
  const known = [...BUILT_IN, ...[...PRESET_NAMES, ...own].sort()];
  const wanted = scaffolds ?? [...BUILT_IN, ...own];
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown === undefined) return known.filter((name) => wanted.includes(name));
  const meant = nearest(unknown, known);
  const choices = `Choose text or tools, a preset (${PRESET_NAMES.join(', ')}), or a name under agents.`;
  throw new UsageError(`scaffolds: there is no "${unknown}". ${meant ? `Did you mean ${meant}? ` : ''}${choices}`);
}

/** Those of the scaffolds that are agents. It reads the user's agents' files, and installs nothing. */
export async function readAgents(ladder: Ladder, scaffolds: readonly string[]): Promise<AgentSpec[]> {
  const sandboxed = ladder.sandbox ?? true;
  const hide = (ladder.packs ?? []).map((pack) => resolve(pack));
  const specs: AgentSpec[] = [];
  for (const name of scaffolds) {
    const preset = PRESET_NAMES.find((each) => each === name);
    const entry = new Map(Object.entries(ladder.agents ?? {})).get(name);
    if (preset) {
      const planned = { preset, version: PRESETS[preset].version, mount: [], sandboxed };
      specs.push({ name, planned, program: preset, hide });
    } else if (entry) {
      const program = userAgent(name, entry, entry.cwd ?? '.');
      checkMounts({ mount: program.mount, hide });
      const { hash, runFolders } = await scanMounts(program.mount);
      const mount = program.mount.map((path) => basename(path));
      const planned = { exec_sha256: sha256(entry.exec), mount, mount_sha256: hash, sandboxed };
      specs.push({ name, planned, program, hide: [...hide, ...runFolders] });
    }
  }
  return specs;
}

export function agentWarnings(agents: readonly AgentSpec[], models: readonly ModelSpec[]): string[] {
  return agents.flatMap(({ name, program, planned }) => {
    const apis = typeof program === 'string' ? PRESETS[program].apis : undefined;
    const unsupported = models.filter(({ api }) => api !== 'script' && apis?.includes(api) === false);
    return [
      ...unsupported.map(({ id, api }) => `${name} cannot call the ${api} API, so ${id} is unsupported in it.`),
      ...(planned.sandboxed ? [] : [`${name} runs on this machine with no sandbox, and is not ranked.`]),
    ];
  });
}
