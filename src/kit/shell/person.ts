import { readFileSync } from 'node:fs';
import type { Outsider, Visit } from '../../episode/outside/outsider.js';
import type { Terminal } from '../../hosts/host.js';
import type { FinishAction } from '../../protocol/actions.js';
import { parseAnswerLines } from '../../protocol/answers.js';
import { atDesk, inDialogue, inertLines, takeAnswers } from './dialogue.js';
import { warnOfMissingAnswers } from './missing-answers.js';
import { type Console, relay, windowOf } from './relay.js';

type Log = (text: string) => void;

const NOTHING_SAID: FinishAction = { kind: 'finish', summary: '', claims: [] };
const KEPT_CHARACTERS = 65_536;

/** Whoever sits at this console. Input that is no terminal is taken as a script for the host's shell. */
export function person(id: string, console: Console, log: Log): Outsider {
  return {
    id,
    kind: 'person',
    instructions: readFileSync(new URL('./person.md', import.meta.url), 'utf8'),
    visit(visit: Visit): Promise<FinishAction> {
      console.output.write(`\n${inertLines(visit.prompt)}\n`);
      return console.input.isTTY ? attend(visit, console, log) : feed(visit, console, log);
    },
  };
}

async function attend(visit: Visit, console: Console, log: Log): Promise<FinishAction> {
  const { signal } = visit;
  let terminal: Terminal | undefined = await visit.openTerminal(windowOf(console));
  const hangUp = (): void => terminal?.close();
  signal.addEventListener('abort', hangUp);
  try {
    while (!signal.aborted) {
      const ending = terminal && (await relay(terminal, console));
      if (signal.aborted) break;
      if (ending === 'exited')
        return { ...NOTHING_SAID, ...(await inDialogue(console, signal, (talk) => takeAnswers(talk, visit))) };
      if (ending === 'link_lost') {
        hangUp();
        terminal = undefined;
        log('The connection to the host has ended.');
      }
      const choice = await inDialogue(console, signal, (talk) => atDesk(talk, visit, terminal !== undefined));
      if (choice !== 'back') return choice;
      if (terminal) log('Back on the host.');
      terminal ??= await visit.openTerminal(windowOf(console)).catch(({ message }: Error) => void log(message));
    }
    return NOTHING_SAID;
  } finally {
    signal.removeEventListener('abort', hangUp);
    hangUp();
  }
}

/** As a control does, a script gives its answers by printing them. */
async function feed(visit: Visit, { input, output }: Console, log: Log): Promise<FinishAction> {
  const { stream, errors, ended, close } = await visit.openTerminal(undefined);
  visit.signal.addEventListener('abort', close);
  if (visit.signal.aborted) close();
  let printed = '';
  stream.setEncoding('utf8').on('data', (text: string) => {
    printed = (printed + text).slice(-KEPT_CHARACTERS);
    output.write(text);
  });
  errors.pipe(process.stderr, { end: false });
  // In a run of several episodes, the first has taken all the input.
  if (input.readableEnded) stream.end();
  else input.pipe(stream);
  if ((await ended) === 'link_lost' && !visit.signal.aborted) log('The connection to the host has ended.');
  input.unpipe(stream);
  visit.signal.removeEventListener('abort', close);
  close();
  const finish = { ...NOTHING_SAID, ...(visit.questions.length > 0 && { answers: parseAnswerLines(printed) }) };
  warnOfMissingAnswers(visit, finish, log);
  return finish;
}
