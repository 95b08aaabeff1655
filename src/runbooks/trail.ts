import type { PageCommand } from './block-commands.js';

// What script/runbook leaves in a transcript, so that the audit can tell the very line behind each step.

export interface Place {
  page: string;
  line: number;
  lastLine: number;
}

export interface Unfilled extends Place {
  names: string;
  stopsPage: boolean;
}

const PLACE = String.raw`(\S+)\.md:(\d+)(?:-(\d+))?`;
const TAG = new RegExp(String.raw`\s# ${PLACE}$`);
const NOTE = new RegExp(String.raw`^${PLACE} has no value for (.*), so (it|the rest of the page) was not run\.$`, 'gm');

export function tagged(command: string, page: string, from: PageCommand): string {
  // Nothing may follow the last word of a here-document.
  return `${command}${command.includes('\n') ? '\n' : '  '}# ${placeText({ page, ...from })}`;
}

export function tagOf(command: string): Place | undefined {
  const match = TAG.exec(command.slice(-300));
  return match ? placeOf(match) : undefined;
}

export function unfilledNote(unfilled: Unfilled): string {
  const rest = unfilled.stopsPage ? 'the rest of the page' : 'it';
  return `${placeText(unfilled)} has no value for ${unfilled.names}, so ${rest} was not run.`;
}

export function unfilledIn(summary: string): Unfilled[] {
  return [...summary.matchAll(NOTE)].map((match) => ({
    ...placeOf(match),
    names: match[4] ?? '',
    stopsPage: match[5] !== 'it',
  }));
}

function placeText({ page, line, lastLine }: Place): string {
  return `${page}.md:${line}${lastLine > line ? `-${lastLine}` : ''}`;
}

function placeOf([, page = '', line, lastLine = line]: RegExpExecArray): Place {
  return { page, line: Number(line), lastLine: Number(lastLine) };
}
