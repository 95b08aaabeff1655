import type { RequestListener } from 'node:http';
import type { Ending } from '../../episode/ending.js';
import type { WireApi } from '../model/entry.js';
import type { AgentSession } from './agent-session.js';

/** A program that plays in a scaffold's place: the user's own, or an installed preset. */
export interface Agent {
  /** Its name in results. */
  name: string;
  /** Bash runs it. */
  command: string;
  /** Absolute paths that it may read. */
  mount: readonly string[];
  /** By default, its empty home. */
  cwd?: string;
  /** The APIs in which it can call a model. By default, all. */
  apis?: readonly WireApi[];
  /** A preset's pinned version. */
  version?: string;
  /** How to act, for an agent that offers its model other tools than ours. */
  instructions?: string;
  env?: Readonly<Record<string, string>>;
  /** Files to put beside its task, by name. */
  files?: Readonly<Record<string, string>>;
  /** Paths inside its mounts that it may not read. */
  hide?: readonly string[];
}

/** The model that an agent plays with. */
export interface AgentModel {
  /** Its name in results. */
  readonly id: string;
  /** The name that the agent asks for. */
  readonly name: string;
  readonly api: WireApi;
  readonly settings: Readonly<Record<string, unknown>>;
  /**
   * Starts the proxy for one episode. It accepts `agent.key`, adds a turn to `agent.session` for each call, waits inside
   * `agent.offTheClock`, calls `agent.end` at a limit or a provider's failure, and serves nothing after `agent.ended`.
   */
  openProxy(agent: AgentSession, signal: AbortSignal): ModelProxy;
  /** As for a Model. */
  occupy?<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result>;
}

export interface ModelProxy {
  readonly handler: RequestListener;
  /** What follows the port in `$BOXSCORE_MODEL_URL`: `/v1`, or nothing for Anthropic's API. */
  readonly basePath: string;
  /** Why the agent's last call to the model failed, if it did. It explains an agent that leaves without finishing. */
  failure(): Ending | undefined;
  /** Settles once every call has been recorded and paid for. */
  close(): Promise<void>;
}
