import { expectedEffects } from '../../audit/effects/command-effects.js';
import type { Action } from '../../core/protocol/actions.js';
import { MAX_ACTIONS } from '../../core/protocol/problems.js';
import type { Step } from '../../receipts/formats/transcript.js';
import type { PageCommand } from '../../runbooks/block-commands.js';
import { commandsIn, isLeftOut, type PagePart, parsePage, roleOf } from '../../runbooks/page.js';
import { fillPlaceholders, lookupIn } from '../../runbooks/placeholders.js';
import { loginTarget, ShellState } from '../../runbooks/terminal.js';
import { tagged, unfilledNote } from '../../runbooks/trail.js';
import type { Script } from '../script/script-player.js';
import { hostFor, type PageContext } from './page-context.js';

/** Follows one page, and sends as many commands in a reply as it can before it needs a result. */
export class PageWalker {
  readonly notes: string[] = [];
  /** Commands that were sent, without the conditions of marks. */
  sent = 0;
  /** Why the page was not followed to its end. */
  stop: 'unfilled' | 'host_lost' | undefined;
  /** The shell on each host that got a command. */
  readonly terminals = new Map<string | undefined, ShellState>();
  private readonly parts: PagePart[];
  private readonly keepsStatus: boolean;
  private readonly waiting: Action[] = [];

  constructor(
    private readonly page: string,
    text: string,
    private readonly context: PageContext,
  ) {
    this.parts = parsePage(text).parts;
    this.keepsStatus = commandsIn(this.parts).some(({ text }) => text.includes('$?'));
  }

  *follow(): Script<void> {
    yield* this.through(this.parts);
    yield* this.send();
  }

  /** Of a part and the alternatives after it, only the first that applies is followed. */
  private *through(parts: readonly PagePart[]): Script<void> {
    let isChosen = false;
    for (const part of parts) {
      if (roleOf(part) === 'step') isChosen = false;
      if (this.stop || isChosen || isLeftOut(part)) continue;
      if (!(yield* this.applies(part))) continue;
      const before = this.sent;
      for (const command of part.commands) if (!this.stop && this.enter(command, part)) this.sent += 1;
      yield* this.through(part.parts);
      isChosen = part.commands.length > 0 || this.sent > before;
    }
  }

  private *applies(part: PagePart): Script<boolean> {
    const { condition } = part.marks;
    if (!condition) return true;
    if (!this.enter(condition, part, true)) return false;
    const outcome = (yield* this.send()).at(-1)?.outcome;
    return outcome?.kind === 'command' && outcome.exit === 0;
  }

  /** Only a read-only command can be skipped. Skipping "allow SSH" would cause a lockout that the page does not. */
  private enter(command: PageCommand, { marks }: PagePart, isCondition = false): boolean {
    const lookup = lookupIn({ ...this.context.values, ...marks.values });
    if (!isCondition && loginTarget(command.text, lookup) !== undefined) return false;
    const host = hostFor(this.context, marks);
    const typed =
      host === null ? { unfilled: [`the host ${marks.host?.name}`] } : this.terminalOn(host).type(command.text, lookup);
    if ('unfilled' in typed) {
      const stopsPage = isCondition || !isReadOnly(command.text);
      this.notes.push(unfilledNote({ page: this.page, ...command, names: typed.unfilled.join(', '), stopsPage }));
      if (stopsPage) this.stop = 'unfilled';
      return false;
    }
    const last = typed.commands.length - 1;
    for (const [place, text] of typed.commands.entries())
      this.waiting.push({
        kind: 'run',
        command: place === last ? tagged(text, this.page, command) : text,
        ...(host && { host }),
      });
    return true;
  }

  private terminalOn(host: string | undefined): ShellState {
    const terminal = this.terminals.get(host) ?? new ShellState(this.keepsStatus);
    this.terminals.set(host, terminal);
    return terminal;
  }

  private *send(): Script<Step[]> {
    const steps: Step[] = [];
    // A reply with more actions would be refused whole.
    while (this.waiting.length > 0) steps.push(...(yield this.waiting.splice(0, MAX_ACTIONS)));
    if (steps.some(wasNotDone)) this.stop = 'host_lost';
    return steps;
  }
}

export function wasNotDone(step: Step | undefined): boolean {
  return step?.outcome.kind === 'skipped';
}

export function isReadOnly(written: string): boolean {
  const command = fillPlaceholders(written, () => 'x').text;
  if (/\bssh +\S+ +[^\s#]/.test(command)) return false;
  const effects = expectedEffects(command);
  return effects.every(({ program, understood, verbs }) => understood && verbs.length === 0 && program !== 'cd');
}
