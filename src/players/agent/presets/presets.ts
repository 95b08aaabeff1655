import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { WireApi } from '../../model/entry.js';
import type { InstallOptions } from '../../model/local/store.js';
import type { Agent } from '../agent.js';
import { installFromNpm, installFromPypi } from './install.js';
import { findPython } from './python.js';

export const PRESET_NAMES = ['codex', 'opencode', 'claude-code', 'mini-swe-agent'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export interface Preset {
  version: string;
  /** The APIs in which it can call a model. */
  apis: readonly WireApi[];
  /** The files of this folder that configure it. */
  files: readonly string[];
  install(version: string, installOptions: InstallOptions): Promise<Installed>;
}

type Installed = Pick<Agent, 'command' | 'mount' | 'hide' | 'env' | 'files' | 'instructions'>;

/** Replaces an agent's own timeouts for tools and models: the episode's limits decide. */
const TIMEOUT_MS = 24 * 3600 * 1000;
const LITELLM_VERSION = '1.115.1';
const PLATFORM = `${process.platform}-${process.arch}`;

// Each npm package is the one that holds the program for this platform, so no install script has to run.
export const PRESETS: Record<PresetName, Preset> = {
  codex: {
    version: '0.177.3',
    apis: ['responses'],
    files: ['codex.sh'],
    async install(version, installOptions) {
      const folder = await installFromNpm('@openai/codex', `${version}-${PLATFORM}`, installOptions);
      const [target = ''] = await readdir(join(folder, 'vendor'));
      return nativeProgram('codex.sh', folder, `vendor/${target}/bin/codex`);
    },
  },
  opencode: {
    version: '1.19.5',
    files: ['opencode.sh'],
    apis: ['chat', 'responses', 'anthropic'],
    async install(version, installOptions) {
      // The baseline build needs no AVX2.
      const name = `opencode-${PLATFORM}${process.arch === 'x64' ? '-baseline' : ''}`;
      return nativeProgram('opencode.sh', await installFromNpm(name, version, installOptions), 'bin/opencode');
    },
  },
  'claude-code': {
    version: '2.1.358',
    apis: ['anthropic'],
    files: ['claude-code.sh'],
    async install(version, installOptions) {
      const folder = await installFromNpm(`@anthropic-ai/claude-code-${PLATFORM}`, version, installOptions);
      return nativeProgram('claude-code.sh', folder, 'claude');
    },
  },
  'mini-swe-agent': {
    version: '2.4.6',
    files: ['mini_swe_agent.py', 'mini-swe-agent.md'],
    apis: ['chat', 'responses', 'anthropic'],
    async install(version, installOptions) {
      const python = await findPython();
      const requirements = [`mini-swe-agent==${version}`, `litellm==${LITELLM_VERSION}`];
      const packages = await installFromPypi(python, requirements, installOptions);
      return {
        command: 'exec "$AGENT_PROGRAM" -S -u "$(dirname "$BOXSCORE_TASK")/mini_swe_agent.py"',
        mount: [packages, ...python.mount],
        hide: python.hide,
        env: { AGENT_PROGRAM: python.executable, PYTHONPATH: packages },
        files: { 'mini_swe_agent.py': read('mini_swe_agent.py') },
        instructions: read('mini-swe-agent.md'),
      };
    },
  },
};

/** Installs the preset into the cache, unless it is there. Nothing of it runs until it plays. */
export async function presetAgent(name: PresetName, installOptions: InstallOptions): Promise<Agent> {
  const { version, apis, install } = PRESETS[name];
  const installed = await install(version, installOptions);
  const env = { ...installed.env, AGENT_NODE: process.execPath, AGENT_TIMEOUT_MS: String(TIMEOUT_MS) };
  return { ...installed, name, version, apis, env };
}

/** For the plan's hash. An agent that is no preset has none. */
export function presetFiles(name: string): Record<string, string> {
  const files = PRESET_NAMES.filter((each) => each === name).flatMap((each) => PRESETS[each].files);
  return Object.fromEntries(files.map((file) => [file, read(file)]));
}

function nativeProgram(script: string, folder: string, program: string): Installed {
  return { command: read(script), mount: [folder], env: { AGENT_PROGRAM: join(folder, program) } };
}

function read(name: string): string {
  return readFileSync(new URL(name, import.meta.url), 'utf8');
}
