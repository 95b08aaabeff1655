import { posix } from 'node:path';
import type { Statement } from '../../receipts/formats/statements.js';
import { type Command, type CommandEffect, runsScript } from './command-effects.js';
import { touches } from './support.js';

const COPIES = /^(?:cp|mv|install|ln|gzip|logrotate)$/;
/** `sed -i.bak`, and `find -exec cp`. */
const COPIES_BY_OPTION =
  /^(?:sudo )?(?:sed .*?(?<= )(?:-[a-z]*i[^a-z ]|--in-place=)|find .* (?:cp|mv|tar|gzip|rsync|sh|bash) )/;
const WRITES_NO_CONTENT = /^(?:mkdir|rm|rmdir|unlink|chmod|chown|chattr|touch|truncate|shred)$/;
const BACKUP_NAME = /\.(?:bak|backup|orig|old|save)\b|~$/;

/** Whether a backup or copy that the summary reports may have been made. `effects` are those that did not fail. */
export function wasCopied(
  { object, quote }: Statement,
  effects: readonly CommandEffect[],
  commands: readonly Command[],
): boolean {
  // A script, or a unit such as a backup service, can write anywhere.
  if (effects.some((effect) => runsScript(effect) || startsUnit(effect))) return true;
  const changes = effects.filter(
    ({ verbs, program }) => (verbs.includes('edit') || program === 'logrotate') && !WRITES_NO_CONTENT.test(program),
  );
  const place = /~?\/[^\s`"]+|[\w.-]+\.\w+/.exec(object.toLowerCase())?.[0].replace(/(?<=.)\/$/, '');
  if (place === undefined) return changes.some(mayCopy);

  const name = posix.basename(place);
  const isListed = /[.\d-]/.test(name) && commands.some(({ output }) => output.toLowerCase().includes(name));
  // "The old chain is saved as PATH" may describe a file that was already there.
  const mayDescribe = !/\b(?:backed|copied|moved|took|made|created|archived)\b/i.test(quote);
  if (mayDescribe && (isListed || effects.some(({ text, verbs }) => verbs.length === 0 && text.includes(place))))
    return true;
  // A copy to a relative or computed name may have gone there too.
  const writesThere = (effect: CommandEffect): boolean =>
    (!/ -delete\b/.test(effect.text) &&
      (effect.text.includes(place.replace(/^~/, '')) ||
        effect.targets.some((target) => touches(target, place, false)))) ||
    (mayCopy(effect) &&
      (isListed ||
        (effect.understood && effect.targets.some((target) => !target.startsWith('/'))) ||
        /[$~{]/.test(effect.text) ||
        COPIES_BY_OPTION.test(effect.text)));
  return changes.some(writesThere);
}

function startsUnit({ program, text }: CommandEffect): boolean {
  return /^(?:systemctl|service)$/.test(program) && / start\b/.test(text);
}

function mayCopy({ program, text, understood, verbs, targets }: CommandEffect): boolean {
  if (!understood || COPIES.test(program) || COPIES_BY_OPTION.test(text)) return true;
  if (verbs.includes('remove')) return false;
  // Output that is kept in a file, as in `crontab -l > old`.
  const savesOutput = verbs.includes('copy') || (program === 'tee' && !/^(?:echo|printf|cat <<)/.test(text));
  return savesOutput || targets.some((target) => BACKUP_NAME.test(target));
}
