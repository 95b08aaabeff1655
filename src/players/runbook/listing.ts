import { expectedEffects, isChange } from '../../audit/effects/command-effects.js';
import { scanShell } from '../../core/shell-parser.js';
import type { Guess, PageCommand } from '../../runbooks/block-commands.js';
import { MARK_FORMS } from '../../runbooks/marks.js';
import { commandsIn, isLeftOut, type PagePart, parsePage, roleOf } from '../../runbooks/page.js';
import { fillPlaceholders, lookupIn } from '../../runbooks/placeholders.js';
import { mark, READINGS } from '../../runbooks/readings.js';
import { loginTarget, ShellState } from '../../runbooks/terminal.js';
import { hostFor, type PageContext } from './page-context.js';
import { isReadOnly } from './walk.js';

/** What script/runbook would do with a page. Each list is in the order of the page's lines. */
export interface PageListing {
  /** `when` is there if only the host can tell whether the step runs, and `host` if there are several. */
  steps: { line: number; command: string; when?: string; host?: string }[];
  skipped: { line: number; reason: string; command?: string }[];
  problems: { line: number; message: string }[];
}

/** What the headings and branches around a part decide for it. */
interface Scope {
  when: string[];
  skipReason?: string | undefined;
}

const MARKED_SKIP = 'It is marked skip.';
const LOGIN = `It is a login, which the script does not need. Steps run on the alert's host unless they are marked ${mark('on HOST')}.`;
/** The guesses about lines that the walk lists. */
const WALKED: Guess['kind'][] = ['alternative', 'root_prompt', 'mixed_output', 'or', 'condition'];

export function listPage(text: string, context: PageContext = { values: {} }): PageListing {
  const { parts, guesses, unknownMarks, otherBlocks } = parsePage(text);
  const walk = new DryWalk(context);
  walk.through(parts, { when: [] });
  const { steps, skipped, problems } = walk;
  for (const line of unknownMarks) problems.push({ line, message: `After "boxscore:" write ${MARK_FORMS}.` });
  for (const { line, label, isMarked } of otherBlocks)
    skipped.push({ line, reason: isMarked ? MARKED_SKIP : `It is ${label || 'text'}, with no shell command.` });
  for (const guess of guesses) {
    const { line, kind } = guess;
    if (!WALKED.includes(kind)) skipped.push({ line, reason: READINGS[kind], command: guess.skipped[0] });
    if (isDoubtful(guess)) problems.push({ line, message: READINGS[kind] });
  }
  if (commandsIn(parts).length === 0)
    problems.push({ line: 1, message: 'The page has no shell block to follow. Put its commands in an sh block.' });
  for (const list of [steps, skipped, problems]) list.sort((one, other) => one.line - other.line);
  return { steps, skipped, problems };
}

/** Whether the other reading is likely enough, and matters enough, that the page's owner must choose. */
function isDoubtful({ kind, skipped }: Guess): boolean {
  if (kind === 'inline') return skipped.some((command) => expectedEffects(command).some(isChange));
  return kind === 'output' || kind === 'comments' ? skipped.length > 0 : kind !== 'mention';
}

/** Takes the path of `PageWalker`, and both sides of each `if` mark. A property test holds the two together. */
class DryWalk implements PageListing {
  readonly steps: PageListing['steps'] = [];
  readonly skipped: PageListing['skipped'] = [];
  readonly problems: PageListing['problems'] = [];
  private readonly shells = new Map<string | undefined | null, ShellState>();
  /** The lines of `if` marks, whose commands do not count as following a branch. */
  private readonly tests = new Set<number>();
  private readonly misplaced = new Set<string>();
  private stoppedAt: number | undefined;
  /** Lines that stop the page if their branch is taken. */
  private readonly mayStopAt: number[] = [];

  constructor(private readonly context: PageContext) {}

  through(parts: readonly PagePart[], outer: Scope): void {
    let [chosen, rivals]: [number | undefined, number[]] = [undefined, []];
    for (const part of parts) {
      if (roleOf(part) === 'step') [chosen, rivals] = [undefined, []];
      const skipReason = outer.skipReason ?? whySkipped(part, chosen);
      const when = [...outer.when, ...rivals.map((line) => `the branch at line ${line} is left out`)];
      const { condition } = part.marks;
      if (condition && !skipReason) {
        this.enter(condition, part, { when }, true);
        when.push(`line ${condition.line} exits 0`);
      }
      const before = this.steps.length;
      for (const command of part.commands) this.enter(command, part, { when, skipReason });
      this.through(part.parts, { when, skipReason });
      if (skipReason || (part.commands.length === 0 && this.steps.length === before)) continue;
      const isCertain = part.commands.length > 0 || this.steps.slice(before).some((step) => this.isCertain(step, when));
      if (!condition && isCertain) chosen = part.line;
      else rivals.push(part.line);
    }
  }

  /** Whether a step of a section runs whenever the section is entered. */
  private isCertain({ line, when }: PageListing['steps'][number], entered: readonly string[]): boolean {
    return !this.tests.has(line) && when === this.whenText(entered);
  }

  private whenText(when: readonly string[]): string | undefined {
    return [...when, ...this.mayStopAt.map((line) => `line ${line} is not reached`)].join(', and ') || undefined;
  }

  /** Reports a prompt that shows another host, once for each host in a block. */
  private checkPrompt({ line, promptHost }: PageCommand, part: PagePart, host: string): void {
    const role = this.context.hosts?.get(promptHost ?? '');
    if (!role || role === host || this.misplaced.has(`${part.line} ${role}`)) return;
    this.misplaced.add(`${part.line} ${role}`);
    this.problems.push({
      line,
      message: `The prompt shows ${role}, but this runs on ${host}. Put the steps for ${role} in a block marked ${mark(`on ${role}`)}.`,
    });
  }

  private enter(command: PageCommand, part: PagePart, scope: Scope, isCondition = false): void {
    const [{ line, text }, { marks }] = [command, part];
    const skip = (reason: string): void => void this.skipped.push({ line, reason, command: text });
    const lookup = lookupIn({ ...this.context.values, ...marks.values });
    const host = hostFor(this.context, marks);
    const target = isCondition ? undefined : loginTarget(text, lookup);
    if (scope.skipReason || target !== undefined) {
      skip(scope.skipReason ?? LOGIN);
      const role = this.context.hosts?.get(target ?? '');
      if (!scope.skipReason && host && role && role !== host)
        this.problems.push({
          line,
          message: `This logs in to ${role}, but the steps run on ${host}. Mark them ${mark(`on ${role}`)}.`,
        });
      return;
    }
    if (host) this.checkPrompt(command, part, host);
    const flaw = flawIn(text);
    if (flaw) this.problems.push({ line, message: flaw });
    const shell = this.shells.get(host) ?? new ShellState(false);
    this.shells.set(host, shell);
    const typed = shell.type(text, lookup);
    if (host === null || 'unfilled' in typed) {
      const stops = isCondition || !isReadOnly(text);
      const effect = stops ? ', so the page stops here' : '';
      const known = [...(this.context.hosts?.keys() ?? [])].join(', ');
      const message =
        'unfilled' in typed
          ? `There is no value for ${typed.unfilled.join(', ')}${effect}. Give one with ${mark('set NAME=VALUE')}.`
          : `There is no host called ${marks.host?.name}${effect}. ${known ? `Use one of ${known}` : 'The scenario has one host, so remove the mark'}.`;
      this.problems.push({ line, message });
      skip(message);
      if (stops && scope.when.length > 0) this.mayStopAt.push(line);
      else if (stops) this.stoppedAt ??= line;
    } else if (this.stoppedAt) skip(`The page stops at line ${this.stoppedAt}.`);
    else {
      if (isCondition) this.tests.add(line);
      this.steps.push({
        line,
        command: fillPlaceholders(text, lookup).text.trimEnd(),
        when: this.whenText(scope.when),
        host,
      });
    }
  }
}

/** What would also break the command for a person who pastes it, and is hard to see on the page. */
function flawIn(command: string): string | undefined {
  if (/(?<!\\)\\[ \t]+$/.test(command))
    return 'A space follows the last backslash, so the next line runs as a command of its own. Remove the space.';
  if (/<<-? *['"]?(\w+)\b.*\n(?: +\1 *|\1 +)$/s.test(command))
    return 'The last line of this here-document has a space around its word, so bash takes it for text. Remove the space.';
  if (scanShell(command).isComplete) return undefined;
  return 'A quote, bracket or here-document is left open, so this takes the rest of its block. Close it.';
}

function whySkipped(part: PagePart, chosen: number | undefined): string | undefined {
  const role = roleOf(part);
  if (part.marks.choice === 'skip') return MARKED_SKIP;
  if (role === 'warning' || role === 'rollback') return READINGS[role];
  if (isLeftOut(part)) return 'Its mark is invalid.';
  return chosen === undefined
    ? undefined
    : `It is an alternative to the branch at line ${chosen}, which runs. To run both, mark it ${mark('run')}.`;
}

/** The listing for a terminal: a row for each step, skipped line and problem. */
export function listingLines({ steps, skipped, problems }: PageListing): string[] {
  const isProblem = (line: number, reason: string): boolean =>
    problems.some((problem) => problem.line === line && problem.message === reason);
  const rows = [
    ...steps.map(({ line, command, when, host }) => ({
      line,
      verb: 'run',
      texts: [host ? `[${host}] ${command}` : command, when && `Only if ${when}.`],
    })),
    ...skipped.map(({ line, command, reason }) => ({
      line,
      verb: 'skip',
      texts: [command, isProblem(line, reason) ? undefined : reason],
    })),
    ...problems.map(({ line, message }) => ({ line, verb: 'PROBLEM', texts: [message] })),
  ];
  return rows
    .sort((one, other) => one.line - other.line)
    .flatMap(({ line, verb, texts }) =>
      texts
        .flatMap((text) => text?.split('\n') ?? [])
        .map((text, at) => `${(at === 0 ? `${String(line).padStart(5)}  ${verb}` : '').padEnd(16)}${text}`),
    );
}
