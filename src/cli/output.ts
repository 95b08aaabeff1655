import type { Block } from '../report/document.js';
import { toTerminal } from '../report/terminal.js';
import { inert, inertJson } from '../report/words.js';

export function print(blocks: readonly Block[]): void {
  process.stdout.write(toTerminal(blocks, hasColor(process.stdout)));
}

export function printJson(data: unknown): void {
  process.stdout.write(`${inertJson(data)}\n`);
}

export function log(line: string): void {
  process.stderr.write(`${inert(line)}\n`);
}

export function hasColor(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && stream.hasColors();
}
