import type { ShellCall } from '../core/shell-parser.js';
import { shortened } from '../core/util/text.js';
import type { PageLine } from '../receipts/formats/results.js';
import { stepsOf, type Transcript } from '../receipts/formats/transcript.js';
import type { PageCommand } from '../runbooks/block-commands.js';
import { commandsIn, guessedParts, parsePage } from '../runbooks/page.js';
import { fillPlaceholders } from '../runbooks/placeholders.js';
import { pageNamed } from '../runbooks/read-page.js';
import { type PagePlace, tagOf } from '../runbooks/trail.js';
import { commandsOf, type LoggedCommand } from './commands.js';
import { callsIn, expectedEffects, isChange, LONGEST_COMMAND, unwrapped } from './effects/command-effects.js';
import { programEffect } from './effects/programs.js';

/** Which of a command's calls could have caused a gap: one that changes something, or any that does work. */
export type Suspects = 'changes' | 'any';

interface ReadPage {
  name: string;
  text: string;
  /** The action that first read it. */
  action: number;
}

const LONGEST_TEXT = 300;
/** Stands for a placeholder or a variable. */
const ANY = '__any__';
/** An operator adds these to a page's command because there is no terminal. */
const NON_INTERACTIVE = /^(?:--force|--yes|--assume-yes|-y|--no-pager)$/;
const IDLE = /^(?:echo|printf|yes|true|:|cd|set|export|for|case|)$/;

/** Tells which line of a runbook page a command came from. */
export class PageLines {
  private readonly pages = new Map<string, ReadPage>();
  private written: { page: ReadPage; command: PageCommand; calls: string[][] }[] | undefined;

  constructor(private readonly transcript: Transcript) {
    for (const { index, action, outcome } of stepsOf(transcript)) {
      if (action.kind !== 'docs' || outcome.kind !== 'page' || !outcome.found) continue;
      const name = pageNamed(action.page ?? '');
      if (name !== '' && !this.pages.has(name)) this.pages.set(name, { name, text: outcome.text, action: index });
    }
  }

  at({ page, line, lastLine }: PagePlace): PageLine | undefined {
    const lines = this.pages.get(page)?.text.split('\n') ?? [];
    if (line < 1 || lastLine < line || lastLine > lines.length) return undefined;
    const text = lines
      .slice(line - 1, lastLine)
      .map((each) => each.trim())
      .join('\n');
    const shown = shortened(text, LONGEST_TEXT);
    return { page, line, ...(lastLine > line && { last_line: lastLine }), text: shown };
  }

  /** A page is blamed only if it was read before, and has every call of the command that could be the cause. */
  sourceOf(action: number | null, suspects: Suspects): PageLine | undefined {
    const commands = this.pages.size === 0 ? [] : commandsOf(this.transcript);
    const logged = commands.find(({ step }) => step.index === action);
    if (!logged || logged.command.length > LONGEST_COMMAND) return undefined;
    const place = this.transcript.scripted ? tagOf(logged.command) : this.match(logged, suspects);
    return place && this.at(place);
  }

  /** Whether script/runbook, on a guess, left out an earlier command of the page that might have prevented a harm. */
  followsSkippedChange({ page, line }: PageLine): boolean {
    if (!this.transcript.scripted) return false;
    const { parts, guesses } = parsePage(this.pages.get(page)?.text ?? '');
    const ran = commandsOf(this.transcript).flatMap(({ command }) => tagOf(command) ?? []);
    const unrun = guessedParts(parts)
      .flatMap((part) => [...part.commands, ...commandsIn(part.parts)])
      .filter((command) => !ran.some((place) => place.page === page && place.line === command.line));
    const skipped = [
      ...guesses,
      ...unrun.map((command) => ({ line: command.line, kind: 'part', skipped: [command.text] })),
    ];
    return skipped.some(
      (guess) =>
        guess.line < line &&
        guess.skipped
          .flatMap(expectedEffects)
          // A single line that names no known program is most likely a real comment.
          .some((effect) => isChange(effect) || (!effect.understood && guess.kind !== 'dropped_line')),
    );
  }

  private match({ command, step }: LoggedCommand, suspects: Suspects): PagePlace | undefined {
    this.written ??= [...this.pages.values()].flatMap((page) =>
      commandsIn(parsePage(page.text).parts).map((each) => ({ page, command: each, calls: patternsOf(each.text) })),
    );
    const calls = callsIn(command)
      .filter((call) => isSuspect(call, suspects))
      .map(wordsOf);
    // Of two pages with the same line, the one that was read last is the source.
    for (const page of [...this.pages.values()].filter(({ action }) => action < step.index).reverse()) {
      const own = this.written.filter((each) => each.page === page);
      const sources = calls.flatMap(
        (words) => own.find((each) => each.calls.some((pattern) => fits(words, pattern)))?.command ?? [],
      );
      if (sources.length === 0 || sources.length < calls.length) continue;
      const line = Math.min(...sources.map((each) => each.line));
      const lastLine = Math.max(...sources.map((each) => each.lastLine));
      return { page: page.name, line, lastLine };
    }
    return undefined;
  }
}

function patternsOf(written: string): string[][] {
  const general = fillPlaceholders(written, () => ANY).text.replace(/\$(?:\w+|\{[^{}]*\})/g, ANY);
  // A line that is all placeholder would fit anything.
  return callsIn(general)
    .map(wordsOf)
    .filter(([program]) => !program?.includes(ANY));
}

function wordsOf({ words, writes }: ShellCall): string[] {
  const { program, given } = unwrapped(words);
  return [program, ...given.filter((word) => !NON_INTERACTIVE.test(word)), ...filesAmong(writes)];
}

function filesAmong(writes: readonly string[]): string[] {
  return writes.filter((file) => !file.startsWith('/dev/null'));
}

function isSuspect({ words, writes }: ShellCall, suspects: Suspects): boolean {
  const { program, given } = unwrapped(words);
  if (filesAmong(writes).length > 0) return true;
  return !IDLE.test(program) && (suspects === 'any' || programEffect(program, given) !== null);
}

function fits(words: readonly string[], pattern: readonly string[]): boolean {
  return (
    words.length === pattern.length &&
    pattern.every((expected, place) => {
      const [word = '', parts] = [words[place], expected.split(ANY)];
      return parts.length === 1
        ? word === expected
        : word.startsWith(parts[0] ?? '') && word.endsWith(parts.at(-1) ?? '');
    })
  );
}
