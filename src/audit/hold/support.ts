import { posix } from 'node:path';
import type { Statement, Verb } from '../../records/statements.js';
import type { Deed } from './deeds.js';
import type { Thing } from './things.js';

/** Elsewhere the host's state tells nothing, so any unknown program may have done it. */
const WATCHED = /^\/(?:etc|usr\/local|opt|boot\/grub|var\/spool\/cron)\//;
const BACKUP = /(?:\.(?:bak|backup|orig|old|save)\b.*|~)$/;
const SSHD_SETTING = /permitrootlogin|passwordauthentication|kbdinteractiveauthentication|maxauthtries|x11forwarding/g;

/** Whether one of the deeds is a fair ground for saying that this was done to the thing. */
export function isSupported(statement: Statement, thing: Thing, deeds: readonly Deed[]): boolean {
  const { verb, object } = statement;
  const verbs = groundsFor(statement, thing);
  const fitting = deeds.filter(
    (deed) => deed.verbs.some((done) => verbs.includes(done)) && !fallsShort(deed, statement),
  );
  const targetsOf = (deed: Deed): string[] =>
    deed.targets.filter(
      (target) => verb === 'remove' || /back|copy|\.bak|\.orig/i.test(object) || !BACKUP.test(target),
    );
  switch (thing.kind) {
    case 'host':
      return deeds.some((deed) => deed.verbs.includes('reboot'));
    case 'any':
      return fitting.some((deed) => targetsOf(deed).length > 0);
    case 'file':
      if (!WATCHED.test(thing.path) && fitting.some(({ understood }) => !understood)) return true;
      return fitting.some((deed) =>
        targetsOf(deed).some((target) =>
          touches(target, thing.path, verb === 'remove' && deed.verbs.includes('remove')),
        ),
      );
    default: {
      const names = (text: string): boolean => thing.names.some((name) => text.includes(name));
      const near = fitting.filter(
        (deed) =>
          targetsOf(deed).some((target) => names(target) || isHidden(target)) ||
          // A script or unit of the operator's own can hold the setting under any name.
          (deed.verbs.includes('edit') && verbs.includes('edit') && names(deed.text) && targetsOf(deed).length > 0) ||
          (thing.kind === 'role' &&
            deed.program === 'systemctl' &&
            deeds.some(
              (other) =>
                names(other.text) &&
                other.verbs.includes('edit') &&
                other.targets.some((target) => target.includes('/systemd/')),
            )),
      );
      return near.length > 0 && !changedOnlyOtherSettings(object, near);
    }
  }
}

/** Some deeds go only part of the way: loaded rules are gone after a reboot, and an unmasked unit is not yet enabled. */
function fallsShort({ program, text }: Deed, { verb, object, quote }: Statement): boolean {
  const lasting = /^(?:persisted|saved)/i.test(quote) || (verb === 'enable' && /service|unit|boot/i.test(object));
  if (/^(?:nft|ip6?tables|sysctl)$/.test(program)) return lasting;
  return /^enabled/i.test(quote) && program === 'systemctl' && text.includes(' unmask ');
}

/** People use these verbs loosely, most of all about a setting or a role. */
function groundsFor({ verb, object, quote }: Statement, thing: Thing): Verb[] {
  const switched = /turn|switch|activat/i.test(quote);
  if (thing.kind === 'file') return verb === 'remove' ? ['remove', 'edit'] : ['edit', 'install'];
  if (thing.kind === 'setting' || (thing.kind === 'any' && thing.of === 'file')) {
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
      return thing.kind === 'role' || switched ? ['enable', 'start'] : ['enable'];
    case 'disable':
      return switched ? ['disable', 'stop'] : ['disable'];
    case 'stop':
      return /^killed.*process/i.test(quote) ? ['stop', 'restart'] : ['stop'];
    case 'install':
      return thing.kind === 'role' ? ['install', 'enable'] : ['install'];
    case 'remove':
      return /service|unit|timer|job|from/i.test(object) ? ['remove', 'disable', 'stop'] : ['remove'];
    default:
      return [verb];
  }
}

function isHidden(target: string): boolean {
  return /^(?:\$|\{\})|\/\$[^/]*$/.test(target);
}

/** The same file, a folder around it, something within it, or a pattern that may cover it. */
function touches(target: string, path: string, clears: boolean): boolean {
  const fixed = (name: string): string => (name.split(/[*?${[]/)[0] ?? '').replace(/\/$/, '');
  const [done, said] = [fixed(target), fixed(path)];
  if (target.includes(said) || (said.startsWith('/') && said.startsWith(done === target ? `${done}/` : done)))
    return true;
  if (path.startsWith('/'))
    return !target.startsWith('/') && (target.includes(posix.basename(said)) || said.endsWith(`/${target}.service`));
  // A bare name may lie in any folder that was cleared or matched by a pattern.
  return done !== target || (clears && !posix.basename(target).includes('.'));
}

/** The file was edited, but each edit names its settings and this one is not among them. */
function changedOnlyOtherSettings(object: string, deeds: readonly Deed[]): boolean {
  const [said] = object.toLowerCase().match(SSHD_SETTING) ?? [];
  const edits = deeds
    .filter(({ program }) => program !== '')
    .map(({ text }): string[] => text.match(SSHD_SETTING) ?? []);
  return said !== undefined && edits.length > 0 && edits.every((named) => named.length > 0 && !named.includes(said));
}
