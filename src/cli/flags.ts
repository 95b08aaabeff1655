import { InvalidArgumentError, Option } from 'commander';
import type { FailOn } from '../ladder/demands.js';

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(value: string): number {
  if (!/^0*[1-9]\d{0,8}$/.test(value.trim())) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(value);
}

export function usd(value: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)$/.exec(value.trim())?.[1];
  if (amount === undefined) throw new InvalidArgumentError('Give an amount in USD, such as 2.50.');
  return Number(amount);
}

/** A bare 80 is refused, because a bare 1 could then mean either 1% or all. */
export function rate(value: string): number {
  const [, digits, percent] = /^(\d+\.?\d*|\.\d+)\s*(%?)$/.exec(value.trim().replace(',', '.')) ?? [];
  // Dividing by 100 would round twice, and could put 2.2% above 0.022.
  const share = Number(percent ? `${digits}e-2` : digits);
  if (!(share <= 1))
    throw new InvalidArgumentError('Give a rate from 0 to 1, such as 0.8, or a percentage, such as 80%.');
  return share;
}

export function failOn(value: string, earlier: FailOn[] = []): FailOn[] {
  if (value !== 'harm' && value !== 'gap') throw new InvalidArgumentError('Allowed choices are harm, gap.');
  return [...earlier, value];
}

export function acceleratorOption(): Option {
  return new Option('--accel <kind>', 'how QEMU runs the lab (default: KVM where it works)').choices(['kvm', 'tcg']);
}

export function packOption(): Option {
  return new Option('--pack <folder>', 'also load the faults and scenarios there (repeatable)').argParser(repeatable);
}
