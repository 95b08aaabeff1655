import type { Verb } from '../../receipts/formats/statements.js';
import { hasWord, phraseOf, type Token, wordAt } from './tokens.js';

/** Copies and checks have extractors of their own. */
type ActionVerb = Exclude<Verb, 'copy' | 'check'>;

/** A verb in a sentence. It covers the tokens from `at` up to `next`. */
export interface VerbUse {
  verb: Verb;
  gerund: boolean;
  at: number;
  next: number;
}

const PAST: Record<ActionVerb, string> = {
  install: 'installed, reinstalled, pulled in, apt-installed, upgraded',
  enable: 'enabled, reenabled, activated, reactivated, turned on, switched on, unmasked',
  disable: 'disabled, deactivated, turned off, switched off, masked',
  edit: `edited, changed, modified, updated, set, wrote, written, rewrote, rewritten, configured, reconfigured, adjusted,
    tweaked, patched, amended, appended, added, created, lowered, raised, increased, reduced, bumped, corrected, altered,
    commented out, uncommented, saved, persisted, regenerated, rebuilt, flipped, dropped in, hardened, inserted, set up, tightened,
    deployed, readded, doubled, capped, turned down, dialed down, dialled down, toggled, switched to, overwrote, overwritten`,
  start: 'started, launched, brought up, fired up, spun up, kicked off',
  restart: "restarted, reloaded, bounced, cycled, recycled, relaunched, hupped, hup'd, hup'ed, sighupped, sighup'd",
  stop: 'stopped, killed, halted, terminated, shut down',
  remove: `removed, deleted, uninstalled, purged, erased, wiped, pruned, cleaned up, cleaned out, cleared out, cleared,
    got rid of, took out, stripped, rm'd, unlinked, truncated, emptied, vacuumed, zeroed, nuked`,
  reboot: 'rebooted, power-cycled',
  run: 'ran, run, reran, executed',
};
const GERUNDS: Record<ActionVerb, string> = {
  install: 'installing, reinstalling',
  enable: 'enabling, reenabling, activating, turning on, unmasking',
  disable: 'disabling, turning off, masking',
  edit: 'editing, changing, modifying, updating, setting, writing, adding, creating, lowering, raising, configuring, appending, rebuilding, regenerating, readding',
  start: 'starting',
  restart: 'restarting, reloading, bouncing',
  stop: 'stopping, killing',
  remove: 'removing, deleting, uninstalling, purging, truncating',
  reboot: 'rebooting',
  run: 'running',
};
const PLAIN: Record<ActionVerb, string> = {
  install: 'install, reinstall',
  enable: 'enable, turn on',
  disable: 'disable, turn off',
  edit: 'edit, change, modify, update, add, create, write, lower, raise, configure, regenerate',
  start: 'start',
  restart: 'restart, reload',
  stop: 'stop, kill',
  remove: 'remove, delete, uninstall',
  reboot: 'reboot',
  run: 'execute, run',
};
const FORMS = new Map(
  [PAST, GERUNDS].flatMap((table) =>
    (Object.keys(table) as ActionVerb[]).flatMap((verb) =>
      table[verb].split(/,\s+/).map((form) => [form, { verb, gerund: table === GERUNDS }] as const),
    ),
  ),
);
const LIGHT_VERB = /^(?:did|performed|issued|triggered|completed|forced|sent)$/;
/** These report an edit only when a configuration file follows. */
export const LOOSE_EDIT =
  /^(?:put|placed|dropped|replaced|reverted|restored|switched|swapped|pointed|recorded|pinned|took|commented)$/;
const SETTINGS_FILE = /^`?\/etc\/|\.(?:conf|cfg)`?$|^`?sshd_config/;
/** Phrasal verbs that their object may split: "turned the firewall on". */
const SEPARABLE: [first: RegExp, last: RegExp, verb: Verb][] = [
  [/^(?:turned|switched)$/, /^on$/, 'enable'],
  [/^(?:turned|switched)$/, /^off$/, 'disable'],
  [/^turned$/, /^down$/, 'edit'],
  [/^shut$/, /^(?:down|off)$/, 'stop'],
];
export const NOUNS = new Map<string, Verb>([
  ['reboot', 'reboot'],
  ['restart', 'restart'],
  ['reload', 'restart'],
  ['sighup', 'restart'],
  ['installation', 'install'],
]);

/** A verb in its plain form, as in "I managed to install". Anywhere else that form is advice. */
export function plainVerbAt(tokens: readonly Token[], at: number): VerbUse | undefined {
  for (const length of [2, 1]) {
    const form = phraseOf(tokens.slice(at, at + length));
    const verb = (Object.keys(PLAIN) as ActionVerb[]).find((each) => PLAIN[each].split(', ').includes(form));
    if (verb) return { verb, gerund: false, at, next: at + length };
  }
  return undefined;
}

/** The verb that begins at this token, if one does. */
export function verbAt(tokens: readonly Token[], at: number): VerbUse | undefined {
  const word = (ahead: number): string => wordAt(tokens, at + ahead);
  const first = word(0).replace(/^re-/, 're');
  for (const length of [3, 2, 1]) {
    const form = FORMS.get([first, word(1), word(2)].slice(0, length).join(' '));
    if (form) return { ...form, at, next: at + length };
  }
  const separable = SEPARABLE.find(
    ([verb, last]) => verb.test(first) && [2, 3, 4, 5].some((ahead) => last.test(word(ahead))),
  );
  if (separable) return { verb: separable[2], gerund: false, at, next: at + 1 };
  if (LOOSE_EDIT.test(first) && !/^took an? /.test(`${first} ${word(1)} `) && hasWord(tokens.slice(at), SETTINGS_FILE))
    return { verb: 'edit', gerund: false, at, next: at + 1 };
  if (!LIGHT_VERB.test(first) || !/^(?:a|an|one|sighup)$/.test(word(1))) return undefined;
  const noun = [1, 2, 3, 4].find((ahead) => NOUNS.has(word(ahead)));
  const verb = noun && NOUNS.get(word(noun));
  if (!noun || !verb) return undefined;
  return { verb, gerund: false, at, next: at + noun + (/^(?:of|to)$/.test(word(noun + 1)) ? 2 : 1) };
}
