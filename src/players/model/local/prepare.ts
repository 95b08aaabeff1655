import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { LocalSpec } from '../spec.js';
import { namedTemplate } from './named.js';
import { findProgram } from './program.js';
import type { InstallOptions } from './store.js';
import { fetchWeights, hashOf, weightsName } from './weights.js';

/** What the plan records about a local model. It holds no path of this machine. */
export type LocalFacts = {
  server: string;
  /** All but the paths of the weights and the template. */
  flags: string[];
  weights: string;
  sha256: string;
  /** Null for the template inside the weights. */
  chat_template_sha256: string | null;
};

export interface Prepared {
  facts: LocalFacts;
  command: string[];
}

/** Installs the server and fetches and checks the weights, where that is not done yet. It starts nothing. */
export async function prepare({ name, local }: LocalSpec, progress: InstallOptions): Promise<Prepared> {
  const template = local.chat_template ?? (local.weights.kind === 'converted' ? fileURLToPath(namedTemplate) : null);
  const templateHash = template === null ? null : await hashOf(template);
  const program = await findProgram(progress);
  const weights = await fetchWeights(local, progress);
  const flags = [
    // With port 0 the kernel picks a free one, so the key never goes to a port that another program took first.
    ...['--host', '127.0.0.1', '--port', '0', '--no-webui', '--no-slots', '--alias', name, '--jinja'],
    // One conversation has the whole context, and an overflow is an error, not a silent loss of old messages.
    ...['--parallel', '1', '--ctx-size', String(local.context_tokens), '--no-context-shift', '--cache-ram', '0'],
    // Progress is reported after each batch, which shows that a long prompt on a slow machine has not stalled.
    ...['--batch-size', '512'],
    ...(local.threads === null ? [] : ['--threads', String(local.threads)]),
  ];
  return {
    facts: {
      server: program.build,
      flags,
      weights: local.weights.kind === 'file' ? basename(weights) : weightsName(local.weights),
      sha256: local.sha256,
      chat_template_sha256: templateHash,
    },
    command: [program.path, ...flags, '--model', weights, ...(template ? ['--chat-template-file', template] : [])],
  };
}
