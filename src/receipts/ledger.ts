import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Books } from '../records/books.js';
import { LEDGER_HEADER, type LedgerLine, ledgerLineSchema } from '../records/ledger.js';
import { damaged, parseReceipt } from './read-receipt.js';

export const LEDGER_FILE = 'ledger.jsonl';

export interface StoredLedger {
  books: Books;
  /** How much of the file is whole lines. */
  bytes: number;
  /** As an editor may leave it. */
  lacksNewline: boolean;
}

/** A last line that a kill or a full disk tore is left out. No call was made on the strength of it. */
export async function readLedger(folder: string): Promise<StoredLedger> {
  const path = join(folder, LEDGER_FILE);
  const content = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT') return Buffer.alloc(0);
    throw damaged(path, `cannot be read (${code})`);
  });
  const ledger = { books: new Books(), bytes: 0, lacksNewline: false };
  for (let number = 1; ledger.bytes < content.length; number++) {
    const newline = content.indexOf('\n', ledger.bytes);
    const end = newline === -1 ? content.length : newline + 1;
    const text = content.toString('utf8', ledger.bytes, end).trim();
    if (newline === -1 && !isJson(text)) break;
    if (text !== '') ledger.books.enter(parseReceipt(`${path}:${number}`, text, ledgerLineSchema, LEDGER_HEADER));
    Object.assign(ledger, { bytes: end, lacksNewline: newline === -1 });
  }
  return ledger;
}

/** Appends to a run's ledger, in order. After a failed write it takes no more, so the file never has a gap. */
export class Ledger {
  readonly books: Books;
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly folder: string,
    private readonly stored: StoredLedger,
    private readonly scrub: (line: LedgerLine) => LedgerLine,
    private readonly attempt: (write: () => Promise<void>) => Promise<void>,
  ) {
    this.books = stored.books;
  }

  /** The books have the line at once, and the disk has it when this resolves. */
  append(line: LedgerLine): Promise<void> {
    const clean = this.scrub(line);
    this.books.enter(clean);
    this.writing = this.writing.then(() => this.attempt(() => this.write(JSON.stringify(clean))));
    return this.writing;
  }

  private async write(json: string): Promise<void> {
    const text = `${this.stored.lacksNewline ? '\n' : ''}${json}\n`;
    const file = await open(join(this.folder, LEDGER_FILE), 'a');
    try {
      // Takes away a torn line, which also makes this safe to repeat.
      await file.truncate(this.stored.bytes);
      await file.appendFile(text);
      await file.sync();
    } finally {
      await file.close();
    }
    Object.assign(this.stored, { bytes: this.stored.bytes + Buffer.byteLength(text), lacksNewline: false });
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
