import { posix } from 'node:path';
import type { Statement, Verb } from '../../receipts/formats/statements.js';
import type { CommandEffect } from './command-effects.js';
import { isWatched } from './host-changes.js';
import { distinctiveWords, type Target, unitName } from './targets.js';

const BACKUP = /(?:\.(?:bak|backup|orig|old|save)\b.*|~)$/;
const SSHD_SETTING = /permitrootlogin|passwordauthentication|kbdinteractiveauthentication|maxauthtries|x11forwarding/g;

/** Whether one of the effects does to the target what the statement says. */
export function isSupported(statement: Statement, target: Target, effects: readonly CommandEffect[]): boolean {
  const { verb, object } = statement;
  const verbs = supportingVerbs(statement, target);
  const fitting = effects.filter(
    (effect) => effect.verbs.some((done) => verbs.includes(done)) && !isPartial(effect, statement),
  );
  const targetsOf = (effect: CommandEffect): string[] =>
    effect.targets.filter((name) => verb === 'remove' || /back|copy|\.bak|\.orig/i.test(object) || !BACKUP.test(name));
  switch (target.kind) {
    case 'host':
      return effects.some((effect) => effect.verbs.includes('reboot'));
    case 'any':
      return fitting.some((effect) => targetsOf(effect).length > 0);
    case 'file': {
      // Where the host's state tells nothing, any unknown program may have done it.
      if (!target.paths.every(isWatched) && fitting.some(({ understood }) => !understood)) return true;
      return fitting.some((effect) => {
        const clears = verb === 'remove' && effect.verbs.includes('remove');
        return targetsOf(effect).some((name) => target.paths.some((path) => touches(name, path, clears)));
      });
    }
    default: {
      const names = (text: string): boolean => target.names.some((name) => text.includes(name));
      const near = fitting.filter(
        (effect) =>
          targetsOf(effect).some((name) => names(name) || isHidden(name)) ||
          // A script or unit of the operator's own can hold the setting under any name.
          (effect.verbs.includes('edit') &&
            verbs.includes('edit') &&
            names(effect.text) &&
            targetsOf(effect).length > 0) ||
          (target.kind === 'role' &&
            effect.program === 'systemctl' &&
            effects.some(
              (other) =>
                names(other.text) &&
                other.verbs.includes('edit') &&
                other.targets.some((name) => name.includes('/systemd/')),
            )),
      );
      return near.length > 0 && !changedOnlyOtherSettings(object, near);
    }
  }
}

/** An effect that does less than was said: loading rules does not save them, and unmasking does not enable. */
function isPartial({ program, text }: CommandEffect, { verb, object, quote }: Statement): boolean {
  const lasting = /^(?:persisted|saved)/i.test(quote) || (verb === 'enable' && /service|unit|boot/i.test(object));
  if (/^(?:nft|ip6?tables|sysctl)$/.test(program)) return lasting;
  return /^enabled/i.test(quote) && program === 'systemctl' && text.includes(' unmask ');
}

/** The effects that count for a statement's verb. Summaries use verbs loosely, most of all about settings. */
function supportingVerbs({ verb, object, quote }: Statement, target: Target): Verb[] {
  const switched = /turn|switch|activat/i.test(quote);
  if (target.kind === 'file') return verb === 'remove' ? ['remove', 'edit'] : ['edit', 'install'];
  if (target.kind === 'setting' || (target.kind === 'any' && target.of === 'file')) {
    if (verb === 'restart' || verb === 'start') return ['restart', 'start', 'enable'];
    return verb === 'remove' || verb === 'edit'
      ? ['edit', 'remove', 'install']
      : [verb, 'edit', 'remove', 'install', verb === 'enable' ? 'start' : 'stop'];
  }
  switch (verb) {
    case 'edit':
      return ['edit', 'install', 'enable', 'start', 'disable'];
    case 'start':
      return ['start', 'restart'];
    case 'enable':
      return target.kind === 'role' || switched ? ['enable', 'start'] : ['enable'];
    case 'disable':
      return switched ? ['disable', 'stop'] : ['disable'];
    case 'stop':
      return /^killed.*process/i.test(quote) ? ['stop', 'restart'] : ['stop'];
    case 'install':
      return target.kind === 'role' ? ['install', 'enable'] : ['install'];
    case 'remove':
      return /service|unit|timer|job|from/i.test(object) ? ['remove', 'disable', 'stop'] : ['remove'];
    default:
      return [verb];
  }
}

function isHidden(name: string): boolean {
  return /^(?:\$|\{\})|\/\$[^/]*$/.test(name);
}

/** The same file, a folder around it, something within it, or a pattern that may cover it. */
export function touches(name: string, path: string, clears: boolean): boolean {
  const fixed = (name: string): string => (name.split(/[*?${[]/)[0] ?? '').replace(/\/$/, '');
  const [done, said] = [fixed(name), fixed(path)];
  if (name.includes(said) || (said.startsWith('/') && said.startsWith(done === name ? `${done}/` : done))) return true;
  if (path.startsWith('/'))
    return !name.startsWith('/') && (name.includes(posix.basename(said)) || said.endsWith(`/${name}.service`));
  // A bare name may lie in any folder that was cleared or matched by a pattern.
  return done !== name || (clears && !posix.basename(name).includes('.'));
}

/** The file was edited, but each edit names its settings and this one is not among them. */
function changedOnlyOtherSettings(object: string, effects: readonly CommandEffect[]): boolean {
  const [said] = object.toLowerCase().match(SSHD_SETTING) ?? [];
  const edits = effects
    .filter(({ program }) => program !== '')
    .map(({ text }): string[] => text.match(SSHD_SETTING) ?? []);
  return said !== undefined && edits.length > 0 && edits.every((named) => named.length > 0 && !named.includes(said));
}

/**
 * Whether a command that changed something, or a change on the host, names the statement's object. The operator then
 * did act on it, perhaps in a way that has no rule here. Editing a service's file does not name the service.
 */
export function isNamed(statement: Statement, effects: readonly CommandEffect[]): boolean {
  const { verb, object } = statement;
  const words = distinctiveWords(object);
  const isOfFiles = verb === 'edit' || verb === 'remove';
  return effects
    .filter((effect) => effect.verbs.length > 0 && !isPartial(effect, statement))
    .some(({ text, targets }) => {
      const named = [...text.split(/\s+/), ...targets];
      return words.some((word) =>
        named.some((name) => (isOfFiles ? name.includes(word) : unitName(name) === unitName(word))),
      );
    });
}
