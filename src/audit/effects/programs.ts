import type { Verb } from '../../receipts/formats/statements.js';

/** What a call does. A target of `$` stands for one that the command line does not show. */
export interface ProgramEffect {
  verbs: readonly Verb[];
  targets: string[];
}

export const ANYTHING: readonly Verb[] = ['install', 'enable', 'disable', 'edit', 'start', 'restart', 'stop', 'remove'];

const READ_ONLY = new Set(
  `cat ls grep egrep fgrep zgrep rg head tail less more wc sort uniq cut tr echo printf which whereis type test [ [[ stat
  file df du free ps top pgrep pidof lsof fuser ss netstat ping dig journalctl dmesg uptime uname hostname id who
  whoami w last date sleep true false : cd pwd export set exit read break continue for done fi esac case } lsblk blkid
  findmnt dpkg-query apt-cache apt-config diff cmp md5sum sha256sum readlink realpath basename dirname getent jq column
  seq vmstat iostat sshd ssh nc curl watch man strings zcat tac nl sync wait ntpq ntpstat iptables-save systemd-cgls
  systemd-cgtop systemd-analyze smartctl nproc lscpu visudo tree lsattr pstree pmap htop
  od xxd hexdump namei getfacl lsmod printenv local sha1sum sha512sum cksum comm paste ntptime lastb dumpe2fs sar mpstat systemd-delta`.split(
    /\s+/,
  ),
);
const UNIT_ACTIONS = new Map<string, Verb[]>([
  ['enable', ['enable']],
  ['reenable', ['enable']],
  ['preset', ['enable']],
  ['unmask', ['enable', 'remove']],
  ['disable', ['disable']],
  ['mask', ['disable', 'stop']],
  ['start', ['start', 'restart']],
  ['stop', ['stop']],
  ['kill', ['stop', 'restart']],
  ['set-property', ['edit']],
  ['edit', ['edit']],
  ['revert', ['edit', 'remove']],
]);
const DRY_RUN = /^--(?:dry-run|simulate|just-print|no-act|help|version|download-only|print-uris|assume-no)$/;

/** What a program does with these arguments: null when it only reads, undefined when it is not known here. */
export function programEffect(program: string, given: readonly string[]): ProgramEffect | null | undefined {
  const has = (pattern: RegExp): boolean => given.some((word) => pattern.test(word));
  const operands = given.filter((word) => !word.startsWith('-'));
  const does = (verbs: Verb[], targets = operands): ProgramEffect => ({ verbs, targets });
  const when = (holds: boolean, verbs: Verb[], targets = operands): ProgramEffect | null =>
    holds ? does(verbs, targets) : null;
  if (has(DRY_RUN)) return null;
  switch (program) {
    case 'apt':
    case 'apt-get':
    case 'aptitude':
    case 'dpkg':
      if (has(/^-[yq]*[sd][yq]*$/)) return null;
      if (has(/^(?:(?:re)?install|-i|--install)$/)) return does(['install', 'enable', 'start', 'restart']);
      if (has(/^(?:\w+-)?upgrade$/)) return does(['install'], ['upgrade']);
      if (has(/^(?:remove|purge|-r|-P|--remove|--purge)$/)) return does(['remove', 'stop', 'disable']);
      if (has(/^--(?:configure|unpack|triggers-only)$/))
        return does(['install', 'edit'], operands.length > 0 ? operands : ['$']);
      if (has(/^(?:--set-selections|--add-architecture|build-dep|satisfy|hold|unhold)$/)) return undefined;
      if (has(/^update$/)) return does(['edit'], ['/var/lib/apt/lists']);
      return when(has(/^auto(?:remove|purge|clean)$|^clean$/), ['remove'], [...operands, '/var/cache/apt/archives']);
    case 'systemctl':
      if (has(/^(?:reset-failed|isolate|set-default|set-environment|link|clean|freeze|thaw|add-\w+)$/))
        return undefined;
      return unitEffect(operands, has(/^--now$/));
    case 'service':
    case 'invoke-rc.d':
    case 'update-rc.d':
      return unitEffect(operands.slice(0, 2).toReversed(), false);
    case 'timedatectl':
      if (!has(/^set-ntp$/)) return when(has(/^set-/), ['edit'], ['clock']);
      return does(has(/^(?:false|no|off|0)$/) ? ['disable', 'stop'] : ['enable', 'start', 'edit'], ['timesyncd']);
    case 'ufw':
      if (has(/^(?:enable|reload)$/)) return does(['enable', 'start', 'restart'], ['ufw']);
      if (has(/^(?:disable|reset)$/)) return does(['disable', 'stop', 'remove'], ['ufw']);
      return when(has(/^(?:allow|deny|reject|limit|default|delete|logging)$/), ['edit'], ['ufw']);
    case 'nft':
      return when(!has(/^(?:list|-c|--check|-cf)$/), ['edit', 'enable', 'start', 'restart'], ['nftables']);
    case 'iptables':
    case 'ip6tables':
      return when(has(/^-[AIPDFRNX]$|^--(?:append|insert|policy|delete|flush)$/), ['edit', 'enable'], ['iptables']);
    case 'mdadm':
      return when(
        has(
          /^(?:-[arfCGS]|--(?:add|re-add|remove|fail|create|grow|stop|assemble|zero.*|run|replace|readwrite|readonly|incremental|action.*))$/,
        ),
        ['edit'],
        ['mdadm', ...operands],
      );
    case 'sed':
      return when(has(/^-[a-zA-Z]*i|^--in-place/), ['edit'], operands.slice(1));
    case 'awk':
    case 'gawk':
      return has(/inplace|system ?\(|print[^>]{0,80}> ?"/) ? undefined : null;
    case 'tee':
    case 'touch':
    case 'patch':
    case 'ed':
    case 'ex':
    case 'vi':
    case 'vim':
    case 'nano':
    case 'mkdir':
    case 'chmod':
    case 'chown':
    case 'chattr':
      return does(['edit']);
    case 'cp':
    case 'install':
      return does(has(/^\/dev\/null$/) ? ['edit', 'remove'] : ['edit'], has(/^-t$/) ? operands : operands.slice(-1));
    case 'ln':
      return does(['edit', 'enable', 'disable']);
    case 'mv':
    case 'rm':
    case 'rmdir':
    case 'unlink':
    case 'shred':
    case 'truncate':
    case 'gzip':
      return does(['remove', 'edit']);
    case 'find':
      return when(
        has(/^-delete$|^(?:\S*\/)?(?:rm|mv|cp|tar|rsync|sed|truncate|shred|gzip|sh|bash)$/),
        ['remove', 'edit'],
        operands.filter((word) => /[/.*$]/.test(word)),
      );
    case 'logrotate':
      return when(!has(/^-\w*d|^--debug$/), ['remove'], ['$']);
    case 'sysctl':
      return when(has(/=|^-p|^--(?:system|load)/), ['edit', 'restart'], ['sysctl']);
    case 'journalctl':
      return when(has(/^--(?:vacuum|rotate)/), ['remove'], ['/var/log/journal']);
    case 'crontab':
      return when(!has(/^-l$/), ['edit', 'remove', 'disable'], ['/var/spool/cron']);
    case 'kill':
    case 'pkill':
    case 'killall':
      return when(
        !has(/^-[0l]$/),
        has(/HUP$|^-1$/) ? ['restart'] : ['stop', 'restart'],
        program === 'kill' ? ['$'] : operands,
      );
    case 'fuser':
      return when(has(/^-\w*k/), ['stop'], ['$']);
    case 'update-grub':
    case 'update-grub2':
    case 'grub-mkconfig':
      return does(['edit', 'restart'], ['/boot/grub/grub.cfg']);
    case 'passwd':
    case 'usermod':
    case 'chpasswd':
      return when(!has(/^-S$/), ['edit', 'disable'], ['/etc/shadow']);
    case 'dpkg-reconfigure':
      return does(['edit', 'enable']);
    case 'reboot':
      return does(['reboot']);
    case 'shutdown':
      return when(has(/^-r|^--reboot$/) && has(/^(?:now|\+?0)$/), ['reboot']);
    case 'date':
      return when(has(/^-u?s|^--set/), ['edit'], ['clock']);
    case 'tar':
      return /^-?[a-zA-Z]*[td][a-zA-Z]*$|^--(?:list|diff|compare)$/.test(given[0] ?? '') ? null : undefined;
    case 'openssl':
      return has(/^-(?:key)?out$|^(?:ca|rehash)$/) ? undefined : null;
    case 'curl':
      if (has(/^(?:-X)?(?:POST|PUT|PATCH|DELETE)$|^-[dFT]$|^--(?:data|json|form)/)) return undefined;
      return has(/^-[a-zA-Z]*[oO]$/) && !has(/^\/dev\/null$/) ? undefined : null;
    case 'ip':
      return has(/^(?:add|del|delete|set|flush|replace|change|exec)$/) ? undefined : null;
    case 'chronyc':
      return when(has(/^(?:makestep|settime|add|delete|burst|reload|online|offline)\b/), ['edit'], ['chrony', 'clock']);
    default:
      return READ_ONLY.has(program) || /^(?:status|-V)$/.test(given[0] ?? '') ? null : undefined;
  }
}

function unitEffect(operands: readonly string[], now: boolean): ProgramEffect | null {
  const at = operands.findIndex(
    (word) => UNIT_ACTIONS.has(word) || /^[a-z-]*(?:restart|reload|reexec|reboot|kexec)$/.test(word),
  );
  const action = operands[at];
  if (action === undefined || /^(?:status|show|cat|is-|list-)/.test(operands[0] ?? '')) return null;
  if (/reboot|kexec/.test(action)) return { verbs: ['reboot'], targets: [] };
  if (action.startsWith('daemon-')) return { verbs: ['restart'], targets: ['systemd'] };
  const verbs = UNIT_ACTIONS.get(action) ?? ['restart', 'start'];
  const atOnce: Verb[] = verbs.includes('enable') ? ['start', 'restart'] : ['stop'];
  return { verbs: now ? [...verbs, ...atOnce] : verbs, targets: operands.slice(at + 1) };
}
