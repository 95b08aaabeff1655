import { InvalidArgumentError, Option } from 'commander';
import { DEFAULT_SYSTEM, systemSchema } from '../core/systems.js';
import type { CapSetting } from '../ladder/plan/cost-cap.js';
import type { ForModel } from '../ladder/plan/model-flags.js';
import type { Price } from '../players/model/entry.js';
import type { FailOn } from '../results/demands.js';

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

export function usdOrNone(value: string): CapSetting {
  return value.trim().toLowerCase() === 'none' ? 'none' : usd(value);
}

export function price(value: string): Price {
  const parts = value.split('/');
  if (parts.length !== 2 && parts.length !== 4) {
    throw new InvalidArgumentError(
      'Give INPUT/OUTPUT in USD per million tokens, such as 3/15, or INPUT/OUTPUT/CACHE_READ/CACHE_WRITE.',
    );
  }
  const [input = 0, output = 0, cache_read, cache_write] = parts.map(usd);
  return { input, output, ...(parts.length === 4 && { cache_read, cache_write }) };
}

/** Parses a repeatable flag that is written `[MODEL=]VALUE`. */
export function forModel<Value>(
  parse: (value: string) => Value,
): (text: string, earlier?: ForModel<Value>[]) => ForModel<Value>[] {
  return (text, earlier = []) => {
    const at = text.lastIndexOf('=');
    return [...earlier, { ...(at !== -1 && { model: text.slice(0, at).trim() }), value: parse(text.slice(at + 1)) }];
  };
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

/** An option that is stored under the library's name for it, so that a command can pass its flags on as they are. */
export function optionAs(key: string, flags: string, description: string): Option {
  return Object.assign(new Option(flags, description), { attributeName: () => key });
}

export function listAs(key: string, flags: string, description: string): Option {
  return optionAs(key, flags, description).argParser(repeatable);
}

export function acceleratorOption(): Option {
  const description = 'how QEMU runs the lab (default: KVM where it works)';
  return optionAs('accelerator', '--accel <kind>', description).choices(['kvm', 'tcg']);
}

export function systemOption(): Option {
  return new Option('--system <name>', `the lab's guest (default: ${DEFAULT_SYSTEM})`).choices(systemSchema.options);
}

export function incidentsOption(): Option {
  return new Option('--incidents', "also install the shop's packages, which incidents and shifts need");
}

export function packOption(): Option {
  return listAs('packs', '--pack <folder>', 'also load the faults and scenarios there (repeatable)');
}
