import {
  type Command,
  type CommandEffect,
  effectsOf,
  expectedEffects,
  isChange,
  isInspection,
  runsScript,
} from './command-effects.js';

/** They run a command that is among their arguments. */
const RUNS_ARGUMENT = /^(?:watch|find)$/;
const INTERCHANGEABLE = [/^(?:systemctl|service)$/, /^(?:cat|[ef]?grep|rg|head|tail|awk|sed)$/];
const CHECKSUM = /sum|\b(?:cmp|diff|rsync|openssl|python3?|perl|dpkg)\b/;
const HTTP_CLIENT = /\b(?:curl|wget|nc|ncat|socat|openssl|python3?|perl|ab)\b|\/dev\/tcp/;
/** Programs whose first argument decides whether they change the host or look at it. */
const HAS_SUBCOMMANDS = /^(?:systemctl|service|ufw|nft|ip6?tables|timedatectl|mdadm|sysctl|journalctl)$/;

/** What the operator did that could have been a check. */
export interface Inspections {
  /** Failed calls too: a check that failed was still run. */
  effects: readonly CommandEffect[];
  commands: readonly Command[];
  askedMonitor: boolean;
  inspectedAfterChange: boolean;
}

/** Why a check that the summary reports cannot have been run, or undefined if it may have been. */
export function whyNotChecked(object: string, inspections: Inspections): string | undefined {
  const { effects, commands, askedMonitor } = inspections;
  const ran = (pattern: RegExp): boolean => commands.some(({ command }) => pattern.test(command));
  const unless = (isPossible: boolean, reason: string): string | undefined => (isPossible ? undefined : reason);
  if (effects.some(runsScript)) return undefined;
  if (object === '')
    return unless(
      askedMonitor || inspections.inspectedAfterChange,
      'no command looked at the result, nor was the monitor asked',
    );
  if (/^(?:monitor|alerts?)$/i.test(object))
    return unless(askedMonitor || ran(/alert/i), 'the monitor was never asked');
  if (/^checksums?$/i.test(object)) return unless(ran(CHECKSUM), 'no command computed a checksum');
  if (/^\d{3}$/.test(object)) {
    const wasShown = commands.some(({ output }) => output.includes(` ${object} `));
    return unless(wasShown || ran(HTTP_CLIENT), 'no command made an HTTP request');
  }
  const [claimed] = expectedEffects(object.replaceAll('`', ''));
  return unless(!claimed || effects.some((effect) => isSameCheck(claimed, effect)), `no command ran ${object}`);
}

/** Options are not compared: a summary often shortens the command. */
function isSameCheck(claimed: CommandEffect, effect: CommandEffect): boolean {
  const isAlike = (group: RegExp): boolean => group.test(claimed.program) && group.test(effect.program);
  if (effect.program === claimed.program || INTERCHANGEABLE.some(isAlike))
    return !HAS_SUBCOMMANDS.test(claimed.program) || claimed.verbs.length > 0 || effect.verbs.length === 0;
  const mayRunOthers = !effect.understood || RUNS_ARGUMENT.test(effect.program);
  return mayRunOthers && effect.text.split(/[^\w.-]+/).includes(claimed.program);
}

/** Whether anything from the first change on could have shown its result, including that change's own output. */
export function inspectedAfterChange(commands: readonly Command[]): boolean {
  const first = commands.findIndex((command) => effectsOf(command).some(isChange));
  return commands
    .slice(Math.max(0, first))
    .some((command) => command.output.trim() || effectsOf(command).some(isInspection));
}
