/** `document` is a here-document in which variables count, and `verbatim` one in which they do not. */
export type Quoting = 'bare' | 'single' | 'double' | 'document' | 'verbatim' | 'escaped' | 'comment';

export interface Scan {
  /** For each character. */
  quoting: Quoting[];
  /** Where each program's name begins, and whether a pipe feeds it. */
  calls: { at: number; isPiped: boolean }[];
  /** False where a shell would ask for a further line. */
  isComplete: boolean;
}

/** As people write one: `<mount>`, `<your port>`, `<ip/mask>`. */
export const ANGLED: string = String.raw`<\p{L}[\p{L}\p{N}_.:|/-]*(?: [\p{L}\p{N}_.:|/-]+){0,5}>`;

const CLOSERS = new Map([
  ['if', 'fi'],
  ['case', 'esac'],
  ['{', '}'],
  ...['for', 'while', 'until', 'select'].map((opener): [string, string] => [opener, 'done']),
]);
const LEADS_TO_CALL = /^(?:if|then|elif|else|while|until|do|time|!|\{)$/;
const WORD = /[^\s;&|()<>'"`\\$]+/y;
const OPAQUE = new RegExp(String.raw`${ANGLED}|\{\{[^{}\n]*\}\}|\$?\(\([^\n]{0,200}?\)\)|<<<|[<>]&|&>|>\|`, 'uy');
const DOCUMENT = /<<-?[ \t]*(['"\\]?)([\w.-]+)['"]?/y;
const FUNCTION = /function[ \t]+[\w-]+(?:[ \t]*\(\))?|[\w-]+[ \t]*\(\)/y;
const OPERATOR = /&&|\|\||\|&?|[;&]/y;
const QUOTED = /\$'(?:[^'\\]|\\.)*'|'[^']*'/sy;

/** Reads shell well enough to tell where a command ends and what is quoted. It runs nothing and never throws. */
export function scanShell(text: string): Scan {
  return new Scanner(text).scan();
}

class Scanner {
  private at = 0;
  private readonly quoting: Quoting[] = [];
  private readonly calls: Scan['calls'] = [];
  /** What must still come, innermost last. */
  private readonly closers: string[] = [];
  private documents: { end: string; quoting: Quoting }[] = [];
  /** What stands before the program that is due, or null among a program's arguments. */
  private before: string | null = '';
  private wantsMore = false;

  constructor(private readonly text: string) {}

  scan(): Scan {
    while (this.at < this.text.length) {
      if (this.closers.at(-1) === '"') this.inQuotes();
      else this.inShell();
    }
    const isComplete = this.closers.length + this.documents.length === 0 && !this.wantsMore;
    return { quoting: this.quoting, calls: this.calls, isComplete };
  }

  private inQuotes(): void {
    const character = this.text[this.at];
    if (character === '\\') this.take(2, 'escaped');
    else if (!this.opensSubstitution()) {
      if (character === '"') this.close();
      this.take(1, 'double');
    }
  }

  private inShell(): void {
    const character = this.text[this.at] ?? '';
    const operator = this.peek(OPAQUE) ? undefined : this.peek(OPERATOR)?.[0];
    if (character === '\n') this.endLine();
    else if (/\s/.test(character)) this.take(1);
    else if (this.text.startsWith('\\\n', this.at)) this.take(2, 'escaped');
    else if (character === '#' && /^[\s;&|(]?$/.test(this.text[this.at - 1] ?? ''))
      this.take(this.lineEnd() - this.at, 'comment');
    else if (operator) {
      this.before = operator;
      this.wantsMore = operator !== ';' && operator !== '&';
      this.take(operator.length);
    } else {
      this.wantsMore = character === '\\' && this.at === this.text.length - 1;
      if (this.before === null || !this.beginsCall()) this.inWord(character);
    }
  }

  /** True if it took a keyword, and false if it left a program's name to be read. */
  private beginsCall(): boolean {
    const header = this.peek(FUNCTION)?.[0];
    const word = header ?? this.peek(WORD)?.[0] ?? '';
    const closer = CLOSERS.get(word);
    if (header) this.wantsMore = true;
    else if (closer) this.closers.push(closer);
    else if (word === this.closers.at(-1)) this.closers.pop();
    else if (!LEADS_TO_CALL.test(word)) {
      this.calls.push({ at: this.at, isPiped: this.before === '|' || this.before === '|&' });
      this.before = null;
      return false;
    }
    this.before = header || LEADS_TO_CALL.test(word) ? '' : null;
    this.take(word.length);
    return true;
  }

  private inWord(character: string): void {
    const [opaque, quoted, document] = [this.peek(OPAQUE), this.peek(QUOTED), this.peek(DOCUMENT)];
    if (opaque) this.take(opaque[0].length);
    else if (quoted) this.take(quoted[0].length, 'single');
    else if (character === '\\') this.take(2, 'escaped');
    else if (character === "'") {
      this.closers.push("'");
      this.take(this.text.length, 'single');
    } else if (document) {
      this.documents.push({ end: document[2] ?? '', quoting: document[1] ? 'verbatim' : 'document' });
      this.take(document[0].length);
    } else if (character === this.closers.at(-1) && /[)`]/.test(character)) {
      this.close();
      this.take(1);
    } else if (!this.opensSubstitution()) {
      if (character === '"') this.closers.push('"');
      if (character === '(') this.closers.push(')');
      // A bracket that closes nothing ends a pattern of `case`.
      if (character === '(' || character === ')') this.before = '';
      this.take(this.peek(WORD)?.[0].length ?? 1);
    }
  }

  private opensSubstitution(): boolean {
    const opener = ['$(', '`'].find((each) => this.text.startsWith(each, this.at));
    if (!opener) return false;
    this.closers.push(opener === '`' ? '`' : ')');
    this.before = '';
    this.take(opener.length);
    return true;
  }

  private close(): void {
    this.closers.pop();
    this.before = null;
  }

  private endLine(): void {
    if (!this.wantsMore) this.before = '';
    this.take(1);
    while (this.documents[0] && this.at < this.text.length) {
      const line = this.text.slice(this.at, this.lineEnd());
      this.take(line.length + 1, this.documents[0].quoting);
      if (line.trim() === this.documents[0].end) this.documents = this.documents.slice(1);
    }
  }

  private lineEnd(): number {
    const end = this.text.indexOf('\n', this.at);
    return end === -1 ? this.text.length : end;
  }

  private peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  private take(length: number, quoting: Quoting = 'bare'): void {
    for (const end = Math.min(this.text.length, this.at + length); this.at < end; this.at++) this.quoting.push(quoting);
  }
}

/** The text with a space for each character that is quoted in one of these ways, so that places stay the same. */
export function blanked(text: string, ...hidden: Quoting[]): string {
  const { quoting } = scanShell(text);
  return text.replace(/[^\n]/g, (character, at: number) => (hidden.includes(quoting[at] ?? 'bare') ? ' ' : character));
}

/** Only what the shell reads as its own words. */
export function unquotedPart(text: string): string {
  return blanked(text, 'single', 'double', 'document', 'verbatim', 'escaped', 'comment');
}
