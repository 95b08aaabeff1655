import { existsSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { UsageError } from '../../../core/usage-error.js';
import { type InstallOptions, inStore } from './store.js';

/** llama.cpp's server on this machine. */
export interface Program {
  path: string;
  build: string;
}

const VERSION = '9222';

/** The user's choice; else conda-forge's pinned build, installed in the cache if need be; else the one on PATH. */
export async function findProgram(progress: InstallOptions): Promise<Program> {
  if ((await onPath('setpriv')) === null) {
    throw new UsageError('A local model needs Linux and setpriv, which is not on PATH. Install util-linux.');
  }
  const chosen = process.env.BOXSCORE_LLAMA_SERVER;
  if (chosen) return usersOwn(chosen, 'Correct BOXSCORE_LLAMA_SERVER.');
  const pinned = await inStore(`llama.cpp-${VERSION}`, progress, (prefix) => install(prefix, progress));
  if (pinned) return pinned;
  const own = await onPath('llama-server');
  if (own) return usersOwn(own, 'Install llama.cpp again.');
  throw new UsageError(
    "A local model needs llama.cpp's server. Install micromamba, mamba or conda, and boxscore will fetch it; " +
      'or put your own llama-server on PATH.',
  );
}

/** The server sees what GPUs and libraries need, but no key, and no LLAMA_ARG_* that would change it unrecorded. */
export function serverEnvironment(): NodeJS.ProcessEnv {
  const allowed = /^(PATH|HOME|LD_LIBRARY_PATH|(CUDA|HIP|ROCR|GGML_VK)_VISIBLE_DEVICES|HSA_OVERRIDE_GFX_VERSION)$/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => allowed.test(name)));
}

// A conda environment cannot be moved, so it is created in place and marked when complete.
async function install(prefix: string, { log, signal }: InstallOptions): Promise<Program | null> {
  const mark = join(prefix, 'installed');
  if (!existsSync(mark)) {
    const installer = (await Promise.all(['micromamba', 'mamba', 'conda'].map(onPath))).find(Boolean);
    if (!installer) return null;
    log?.(`Installing llama.cpp ${VERSION} from conda-forge.`);
    await rm(prefix, { recursive: true, force: true });
    const source = ['--override-channels', '--channel', 'conda-forge', `llama.cpp=${VERSION}=cpu*`];
    const options = { stdin: 'ignore', all: true, reject: false, cancelSignal: signal } as const;
    const result = await execa(installer, ['create', '--yes', '--quiet', '--prefix', prefix, ...source], options);
    signal?.throwIfAborted();
    if (result.failed) {
      throw new UsageError(
        `${installer} could not install llama.cpp ${VERSION}. Mend that, or set BOXSCORE_LLAMA_SERVER to your own ` +
          `llama-server. It said:\n${result.all.slice(-1000)}`,
      );
    }
    await writeFile(mark, '');
  }
  const record = (await readdir(join(prefix, 'conda-meta'))).find((name) => name.startsWith('llama.cpp-'));
  return { path: join(prefix, 'bin/llama-server'), build: `conda-forge ${record?.replace(/\.json$/, '')}` };
}

async function usersOwn(path: string, advice: string): Promise<Program> {
  const options = { env: serverEnvironment(), extendEnv: false, all: true, reject: false, timeout: 60_000 } as const;
  const result = await execa(path, ['--version'], options);
  const version = /^version: (.+)$/m.exec(result.all ?? '')?.[1];
  if (version === undefined) throw new UsageError(`${path} does not run as llama.cpp's server. ${advice}`);
  return { path, build: `llama-server ${version}` };
}

function onPath(name: string): Promise<string | null> {
  return which(name, { nothrow: true });
}
