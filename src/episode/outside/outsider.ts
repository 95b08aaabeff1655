import { readFileSync } from 'node:fs';
import Handlebars from 'handlebars';
import type { Dial, Terminal, WindowSize } from '../../hosts/host.js';
import type { Action, FinishAction } from '../../protocol/actions.js';
import type { Question } from '../../protocol/answers.js';
import type { Limits } from '../../records/transcript.js';

/** A person or the user's own agent. It works on the host by itself, so its commands are not seen. */
export interface Outsider {
  /** Its name in results. */
  readonly id: string;
  readonly kind: 'person' | 'agent';
  /** How it reaches the host, the runbooks and the monitor. It is stored, so it holds no key or path. */
  readonly instructions: string;
  /** Settles once it has left the host, at the latest when the visit's signal aborts. It rejects if it never got to work. */
  visit(visit: Visit): Promise<FinishAction>;
}

/** All that a model is given. */
export interface Visit {
  /** The rules, the instructions and the task. */
  prompt: string;
  alerts: readonly string[];
  questions: readonly Question[];
  pages: ReadonlyMap<string, string>;
  monitor: { url: string; key: string };
  ssh: { user: string; port: number; hostKey: string; identityFile: string; dial(): Promise<Dial> };
  openTerminal(window: WindowSize | undefined): Promise<Terminal>;
  /** Reads a page or asks the monitor, on the record. */
  consult(action: Extract<Action, { kind: 'docs' | 'api' }>): Promise<string>;
  /** Aborts when the time is up or the run is stopped. */
  signal: AbortSignal;
}

export const OUTSIDE_PROMPT: string = readFileSync(new URL('./prompt.md', import.meta.url), 'utf8');

export function outsidePrompt({ instructions }: Outsider, limits: Limits, isLookOnly: boolean): string {
  const fill = Handlebars.compile(OUTSIDE_PROMPT, { strict: true, noEscape: true });
  return fill({ ...limits, look_only: isLookOnly, instructions }).trim();
}
