import type { AuthHandlerMiddleware } from 'ssh2';
import type { PasswordLogin } from '../host.js';
import {
  type Attempt,
  type Credentials,
  connect,
  type Server,
  SLOW_SERVER_SECONDS,
  WRONG_HOST_KEY,
} from './connection.js';
import { Job } from './job.js';
import { runJob } from './run-job.js';

/** One login, which counts only if it leads to a root shell. */
export async function loginAsRoot(server: Server, credentials: Credentials): Promise<Attempt> {
  const attempt = await connect(server, credentials);
  if (attempt.kind !== 'connected') return attempt;
  const { connection } = attempt;
  const ending = await runJob(connection, new Job('((EUID == 0))', SLOW_SERVER_SECONDS, 'apart'), SLOW_SERVER_SECONDS);
  if (ending.kind === 'exited' && ending.exit === 0) return attempt;
  const kind = connection.isOpen ? 'refused' : 'unreachable';
  connection.close();
  return { kind, reason: ending.kind === 'not_started' ? ending.reason : 'the login gave no working root shell' };
}

export async function loginWithPassword(server: Server, username: string, password: string): Promise<PasswordLogin> {
  let hasTriedKeyboard = false;
  const authHandler: AuthHandlerMiddleware = (offered, _partialSuccess, next) => {
    if (offered === null) return next({ type: 'password', username, password });
    // `false` is how ssh2 is told to give up, though its types omit it.
    if (hasTriedKeyboard || !offered.includes('keyboard-interactive')) return next(false as never);
    hasTriedKeyboard = true;
    next({
      type: 'keyboard-interactive',
      username,
      prompt: (_name, _instructions, _language, prompts, answer) => answer(prompts.map(() => password)),
    });
  };
  const attempt = await connect(server, { username, authHandler });
  if (attempt.kind !== 'connected') {
    return attempt.kind === 'refused' && attempt.reason !== WRONG_HOST_KEY
      ? { kind: 'refused' }
      : { kind: 'unreachable', reason: attempt.reason };
  }
  attempt.connection.close();
  return { kind: 'accepted' };
}
