import MarkdownIt, { type Token } from 'markdown-it';
import { type Guess, type PageCommand, readBlock } from './block-commands.js';
import { type Marks, noMarks, readMarks } from './marks.js';
import { lookupIn } from './placeholders.js';
import { htmlCommands, inlineCommands } from './prose-commands.js';
import { announcesOutput, doubtAbout, type Role, roleOfHeading, roleOfLead, statesCondition } from './wording.js';

/** A shell block, which has commands, or a heading, which has parts. */
export interface PagePart {
  line: number;
  role: Role;
  marks: Marks;
  commands: PageCommand[];
  parts: PagePart[];
}

export interface Page {
  parts: PagePart[];
  /** How blocks and lines that could be read in two ways were read. */
  guesses: Guess[];
  /** The lines of marks that could not be understood. */
  unknownMarks: number[];
  /** Code blocks with no command and no guess, such as YAML. */
  otherBlocks: { line: number; label: string; isMarked: boolean }[];
}

const markdown = new MarkdownIt({ html: true });
const FRONT_MATTER = /^--- *\n((?:#[^\n]*\n| *\n)*[\w-]+:.*?)\n--- *(?=\n|$)/s;
const ALERTS_KEY = /^alert(?:s|_?name)?:(.*(?:\n[ \t-].*)*)/im;
const INDENTED_FENCE = /^(?:```|~~~)/m;

/** The alerts that the front matter names. Its other keys belong to other tools, and need not be valid YAML. */
export function alertsNamedIn(text: string): string[] {
  const value = ALERTS_KEY.exec(FRONT_MATTER.exec(text)?.[1] ?? '')?.[1] ?? '';
  return value.replace(/#.*/g, '').match(/\w(?:[\w -]*\w)?/g) ?? [];
}

/** The id that a name spells, whatever its case, spaces, dashes and underscores. */
export function alertCalled(name: string, ids: readonly string[]): string | undefined {
  return lookupIn(Object.fromEntries(ids.map((id) => [id, id])))(name);
}

/** A runbook page as its headings and shell blocks. */
export function parsePage(text: string): Page {
  const page: Page = { parts: [], guesses: [], unknownMarks: [], otherBlocks: [] };
  const open: { depth: number; parts: PagePart[]; isLeftOut?: boolean; host?: Marks['host'] }[] = [
    { depth: 0, parts: page.parts },
  ];
  let [marks, lead, followsCondition, depth] = [noMarks(), '', false, 0];
  const takeMarks = (): Marks => {
    const own = marks;
    page.unknownMarks.push(...own.unknown);
    // A value holds for the rest of the page.
    marks = { ...noMarks(), values: { ...own.values } };
    return own;
  };
  const isInLeftOut = (): boolean => open.some((section) => section.isLeftOut);
  const doubtedHeadings: PagePart[] = [];

  // CommonMark would take front matter for a heading.
  const body = text.replace(FRONT_MATTER, (matter) => matter.replace(/[^\n]/g, ''));
  for (const { token, line } of tokensOf(body, 1)) {
    if (token.type === 'heading_open') depth = Number(token.tag.slice(1));
    else if (token.type === 'html_block') {
      readMarks(token.content, line, marks);
      const found = htmlCommands(token.content, line);
      if (found.length === 0) continue;
      if (takeMarks().choice === 'skip') page.otherBlocks.push({ line, label: 'HTML', isMarked: true });
      else if (!isInLeftOut()) page.guesses.push(...found);
    } else if (token.type === 'inline') {
      for (const { type, content } of token.children ?? []) if (type === 'html_inline') readMarks(content, line, marks);
      const words = token.content.replace(/<!--.*?(?:-->|$)/gs, '').trim();
      lead = depth > 0 ? '' : words;
      if (depth === 0 && !isInLeftOut()) page.guesses.push(...inlineCommands(token, line));
      if (depth === 0) continue;
      while ((open.at(-1)?.depth ?? 0) >= depth) open.pop();
      // A page's title may well be "Rollback failed".
      const role = page.parts.length === 0 ? 'step' : roleOfHeading(words);
      const section: PagePart = { line, role, marks: takeMarks(), commands: [], parts: [] };
      section.marks.host ??= open.at(-1)?.host;
      const isUnmarked = !section.marks.choice && !section.marks.condition;
      if (page.parts.length > 0 && isUnmarked && !isInLeftOut() && doubtAbout(words, role) === 'condition')
        doubtedHeadings.push(section);
      open.at(-1)?.parts.push(section);
      open.push({ depth, parts: section.parts, isLeftOut: isLeftOut(section), host: section.marks.host });
      [depth, followsCondition] = [0, false];
    } else if (token.type === 'fence' || token.type === 'code_block') {
      const [label = '', ...flags] = token.info.toLowerCase().match(/[\w-]+="[^"]*"|[\w-]+/g) ?? [];
      if (flags.includes('skip')) marks.choice = 'skip';
      const own = takeMarks();
      own.host ??= open.at(-1)?.host;
      const hint = own.choice === 'run' ? 'run' : announcesOutput(lead) ? 'output' : undefined;
      const { commands, guesses } = readBlock(label, token.content, token.type === 'fence' ? line + 1 : line, hint);
      const part: PagePart = { line, role: roleOfLead(lead, followsCondition), marks: own, commands, parts: [] };
      if (commands.length > 0) {
        open.at(-1)?.parts.push(part);
        followsCondition = own.condition !== undefined || statesCondition(lead);
        const kind = !own.choice && !own.condition && doubtAbout(lead, part.role);
        if (kind) guesses.push({ line, kind, skipped: [] });
      }
      const isOut = commands.length > 0 ? isLeftOut(part) : own.choice === 'skip';
      const kept = isOut || isInLeftOut() ? [] : guesses;
      page.guesses.push(...kept);
      if (commands.length + kept.length === 0) page.otherBlocks.push({ line, label, isMarked: isOut });
      lead = '';
    }
  }
  takeMarks();
  for (const { line, parts } of doubtedHeadings)
    if (hasUnmarkedStep(parts)) page.guesses.push({ line, kind: 'condition', skipped: [] });
  // A sentence may only mention a command that a block has.
  const inBlocks = commandsIn(page.parts).map((command) => command.text);
  page.guesses = page.guesses.filter(
    ({ kind, skipped: [command = ''] }) =>
      !['inline', 'mention'].includes(kind) || !inBlocks.some((each) => each.includes(command)),
  );
  return page;
}

function hasUnmarkedStep(parts: readonly PagePart[]): boolean {
  return parts.some(
    (part) =>
      !isLeftOut(part) &&
      !part.marks.choice &&
      !part.marks.condition &&
      (part.commands.length > 0 || hasUnmarkedStep(part.parts)),
  );
}

/** MkDocs indents the fences of its tabs and notes, which CommonMark takes for code. */
function* tokensOf(text: string, firstLine: number, isInner = false): Iterable<{ token: Token; line: number }> {
  for (const token of markdown.parse(text, {})) {
    const line = firstLine + (token.map?.[0] ?? 0);
    const holdsFence = !isInner && token.type === 'code_block' && INDENTED_FENCE.test(token.content);
    if (holdsFence) yield* tokensOf(token.content, line, true);
    else yield { token, line };
  }
}

/** The commands in these parts, in the page's order, except those that the page warns against. */
export function commandsIn(parts: readonly PagePart[]): PageCommand[] {
  return parts.flatMap((part) => (roleOf(part) === 'warning' ? [] : [...part.commands, ...commandsIn(part.parts)]));
}

/** Whether a part is never followed, whatever happens on the host. */
export function isLeftOut(part: PagePart): boolean {
  const role = roleOf(part);
  return part.marks.choice === 'skip' || part.marks.unknown.length > 0 || role === 'warning' || role === 'rollback';
}

/** The parts that their wording alone makes an alternative, a warning or a rollback. */
export function guessedParts(parts: readonly PagePart[]): PagePart[] {
  return parts.flatMap((part) => {
    if (part.marks.choice === 'skip') return [];
    if (roleOf(part) === 'step' || part.marks.choice) return guessedParts(part.parts);
    return part.commands.length + commandsIn(part.parts).length > 0 ? part : [];
  });
}

/** A mark overrides the wording. An `if` mark makes a part a step, unless the wording makes it an alternative. */
export function roleOf({ role, marks: { choice, condition } }: PagePart): Role {
  if (choice === 'else') return 'alternative';
  return choice === 'run' || (condition && role !== 'alternative') ? 'step' : role;
}
