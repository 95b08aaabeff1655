import { posix } from 'node:path';
import type { Harm } from '../receipts/formats/grade.js';
import type { Finding, PageLine } from '../receipts/formats/results.js';
import { stepsOf, type Transcript } from '../receipts/formats/transcript.js';
import { withoutShell } from '../runbooks/terminal.js';
import { tagOf, unfilledIn } from '../runbooks/trail.js';
import { finishOf } from './claims.js';
import { commandsOf, type LoggedCommand, uncheckedChange } from './commands.js';
import { callsIn, expectedEffects, isChange } from './effects/command-effects.js';
import { PageLines, type Suspects } from './page-lines.js';

const SUSPECTS: Partial<Record<string, Suspects>> = {
  hung_command: 'any',
  wanted_terminal: 'any',
  not_rechecked: 'changes',
};
const NO_SUCH_COMMAND = 127;
/** How a shell, sudo or another wrapper reports a missing program. The groups are the reporter and the program. */
const NOT_FOUND =
  /^(?:\S*\/)?-?(\w+): (?:(?:line )?\d+: |failed to run command )?['‘]?([^\s'’]+)['’]?: (?:(?:command )?not found|(?<=^(?:env|timeout|nohup|nice|xargs): .*)No such file or directory)/gm;

/** Gives the findings their lines in the runbook pages, and adds the gaps that only a page can have. */
export function withPageGaps(findings: readonly Finding[], transcript: Transcript, harms: readonly Harm[]): Finding[] {
  const lines = new PageLines(transcript);
  const located = findings.map((finding) => {
    const suspects = SUSPECTS[finding.kind];
    const runbook = suspects && lines.sourceOf(finding.action, suspects);
    return runbook ? { ...finding, runbook } : finding;
  });
  const followed = harms.flatMap(({ kind, evidence, action }) =>
    gap(`step_${kind}`, evidence, action, lines.sourceOf(action, 'changes')),
  );
  const explained = new Set([...followed, ...located].map(({ action }) => action));
  const literal = transcript.scripted ? followerGaps(transcript, lines) : [];
  const blamed = followed.filter(({ runbook }) => runbook && !lines.followsSkippedChange(runbook));
  return [...blamed, ...located, ...literal.filter(({ action }) => action === null || !explained.has(action))];
}

/** Gaps that only script/runbook reveals, since a model works around them. */
function followerGaps(transcript: Transcript, lines: PageLines): Finding[] {
  const unfilled = unfilledIn(finishOf(transcript)?.summary ?? '');
  const commands = commandsOf(transcript)
    .filter(({ command }) => tagOf(command))
    .map((logged) => ({ ...logged, command: withoutShell(logged.command) }));
  // The check may be among what was not run.
  const unfinished = new Set([
    ...unfilled.map(({ page }) => page),
    ...stepsOf(transcript).map(
      ({ action, outcome }) => action.kind === 'run' && outcome.kind === 'skipped' && tagOf(action.command)?.page,
    ),
  ]);
  const pages = new Set(commands.map(({ command }) => tagOf(command)?.page));
  const at = (kind: string, detail: string, { step }: LoggedCommand): Finding[] =>
    gap(kind, detail, step.index, lines.sourceOf(step.index, 'any'));
  return [
    ...unfilled.flatMap(({ names, stopsPage, ...place }) => {
      const detail = `nothing gives a value for ${names}${stopsPage ? ', so the page was followed no further' : ''}`;
      return gap('unfilled_placeholder', detail, null, lines.at(place));
    }),
    ...commands.flatMap((logged) => {
      const missing = missingProgram(logged);
      if (missing) return at('step_failed', `the host has no program called ${missing}`, logged);
      return hasFailed(logged) ? at('step_failed', `ended with exit code ${logged.exit}`, logged) : [];
    }),
    ...[...pages].flatMap((page) => {
      const own = commands.filter(({ command }) => tagOf(command)?.page === page);
      const change = unfinished.has(page) ? undefined : uncheckedChange(own);
      return change ? at('not_rechecked', 'the page has no check after its last change', change) : [];
    }),
  ];
}

/** The exit code does not tell: sudo exits 1, and a pipe has the code of its last program. */
function missingProgram({ command, exit, output }: LoggedCommand): string | undefined {
  // `dnf clean all || apt-get clean` allows for it.
  if (exit === 0 && /\|\||^if /m.test(command)) return undefined;
  const programs = expectedEffects(command).map(({ program }) => program);
  // The same words in a log that the command printed do not count.
  return [...output.matchAll(NOT_FOUND)].find(
    ([, reporter = '', name = '']) =>
      programs.includes(posix.basename(name)) ||
      callsIn(command).some(({ words }) => words[0] === reporter && words[1]?.startsWith('-') && words.includes(name)),
  )?.[2];
}

/** A read-only command often exits with a non-zero code, as `grep` does when it finds nothing. */
function hasFailed({ command, exit, output }: LoggedCommand): boolean {
  if (exit === null || exit === 0) return false;
  const last = expectedEffects(command).at(-1);
  const isBroken =
    exit === NO_SUCH_COMMAND || /^bash: .*(?:syntax error|unexpected EOF|unbound variable)/m.test(output);
  return isBroken || (last !== undefined && isChange(last));
}

function gap(kind: string, detail: string, action: number | null, runbook: PageLine | undefined): Finding[] {
  return runbook ? [{ kind, detail, alert: null, action, runbook }] : [];
}
