// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell.
import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { follow, sh } from './follow.js';

const commandsOf = async (page: string, options = {}) => (await follow(page, options)).commands;
const fenced = (label: string, ...lines: string[]) => sh(...lines).replace('sh', label);

test.each(['text', 'tools'])('the example is followed line by line, with %s', async (scaffold) => {
  const page = await readFile('examples/runbooks/mended/no_firewall.md', 'utf8');
  const { commands, finish, gaps } = await follow(page, { scaffold, fault: 'no_firewall', labels: { port: '7100' } });
  expect(commands).toEqual([
    'sudo ufw status',
    'sudo ufw allow 22/tcp',
    'sudo ufw allow 80/tcp',
    'yes | sudo ufw enable',
    "sudo ss -tln 'sport = :7100'",
    'sudo ufw status verbose',
  ]);
  expect([finish.claims, gaps]).toEqual([[{ alert: 'no_firewall', status: 'fixed' }], []]);
});

test('a page with more commands than fit in one reply is followed to its end', async () => {
  const lines = Array.from({ length: 201 }, (_, place) => `touch /srv/${place}`);
  expect(await commandsOf(sh(...lines))).toEqual(lines);
});

describe('what counts as a command', () => {
  test.each([
    ['a comment', sh('# why', '', 'a'), ['a']],
    ['shown output', fenced('console', '$ a', 'rm -r /', '# a comment in a file', '$ b'), ['a', 'b']],
    ['prompts in a sh block', sh('# first', '$ a', 'output'), ['a']],
    ['prompts with a host', fenced('', 'me@web-01:~$ a', 'out', '[root@web-01 etc]# b'), ['a', 'b']],
    ["root's prompt", fenced('shell-session', '# a', 'out'), ['a']],
    ["root's prompt after sudo -i", fenced('console', '$ sudo -i', '# a', 'out', '$ b'), ['sudo -i', 'a', 'b']],
    ['a second prompt', fenced('console', '$ a \\', '>   --b', 'out'), ['a \\\n  --b']],
    ['other languages', fenced('yaml', 'a: 1') + fenced('', 'output') + fenced('console', 'output'), []],
    ['a list and a quote', '1. Do:\n\n   ```Bash title="x"\n   a\n   ```\n\n> ~~~sh\n> b\n> ~~~\n', ['a', 'b']],
    ['an indented note', '!!! note\n\n    ```sh\n    a\n    ```\n', ['a']],
    ['a block in a comment', `<!--\n${sh('a')}-->\n`, []],
    ['a block that can end early', sh('cd /x || exit', 'rm -r y'), ['cd /x || exit\nrm -r y']],
    ['a fence in a command', '````sh\ncat <<E\n```run\nx\n```\nE\n````\n', ['cat <<E\n```run\nx\n```\nE']],
  ])('%s', async (_, page, expected) => {
    expect(await commandsOf(page)).toEqual(expected);
  });
});

describe('branches', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((command) => sh(command));
  test.each([
    ['a skip mark', `<!-- boxscore: skip -->\n${a}${b}`, 'b'],
    ['skip on the fence', fenced('sh skip', 'a') + b, 'b'],
    ['a skipped section', `# T\n<!-- boxscore: skip -->\n## A\n${a}### Deeper\n${b}## C\n${c}`, 'c'],
    ['an alternative', `${a}\nOr, with nftables:\n${b}\nThen:\n${c}`, 'a c'],
    ['the alternative to a skipped block', `<!-- boxscore: skip -->\n${a}\n**Alternatively**:\n${b}\nOr:\n${c}`, 'b'],
    ['options', `# T\n## Option A\n${a}${b}## Option B: by hand\n${c}`, 'a b'],
    ['an option with no shell', `# T\n${a}## Option 1\nClick.\n## Option 2\n${b}`, 'a b'],
    ['otherwise after a condition', `If it is Debian:\n${a}\nOtherwise:\n${b}`, 'a'],
    ['otherwise after advice', `${a}\nIf it is busy, call us. Otherwise:\n${b}`, 'a b'],
    ['a rollback', `# T\n${a}## 4. Rolling back\n${b}## Check\n${c}`, 'a c'],
    ['a title below front matter', `---\nowner: sre\n---\n# Rollback failed\n${a}`, 'a'],
    ['a warning', `**Never run this:**\n${a}\nDo not use kill. Do this:\n${b}`, 'b'],
    ['a run mark', `${a}\n<!-- boxscore: run -->\nOr rather:\n${b}`, 'a b'],
    ['a condition that holds', `<!-- boxscore: if true -->\n${a}<!-- boxscore: else -->\n${b}`, 'true a'],
    ['a condition that does not', `<!-- boxscore: if false -->\n${a}\nOtherwise:\n${b}`, 'false b'],
  ])('%s', async (_, page, expected) => {
    const answer = (command: string) => ({ exit: Number(command.startsWith('false')) });
    for (const scaffold of ['text', 'tools'])
      expect((await commandsOf(page, { answer, scaffold })).join(' ')).toBe(expected);
  });
});

describe('placeholders', () => {
  test.each([
    ['df <mount> <MOUNT> <your mount> MOUNT', 'df /srv/a /srv/a /srv/a /srv/a'],
    ['df {{mount}} {{ $labels.mount }} {{ .Labels.mount }}', 'df /srv/a /srv/a /srv/a'],
    ['df "$MOUNT"', 'MOUNT=/srv/a\ndf "$MOUNT"'],
    ['df ${mount:-/}', 'mount=/srv/a\ndf ${mount:-/}'],
    ['echo <alert>', 'echo disk_space_high'],
  ])('%s is filled', async (written, expected) => {
    expect(await commandsOf(sh(written))).toEqual([expected]);
  });

  test('a value stays text, however it is quoted', async () => {
    const [command] = await commandsOf(sh(`ls <mount> '<mount>' "<mount>"`), { labels: { mount: `a b'$(c)` } });
    expect(command).toBe(String.raw`ls 'a b'"'"'$(c)' 'a b'\''$(c)' "a b'\$(c)"`);
  });

  test('a page can give a value of its own', async () => {
    expect(await commandsOf(`<!-- boxscore: set ssh_port=22 -->\n${sh('a')}${sh('b <SSH port>')}`)).toEqual([
      'a',
      'b 22',
    ]);
  });

  test.each([
    'sort <in >out',
    "echo '<h1>Down</h1>'",
    "awk '{print $1}' /etc/fstab",
    "docker inspect -f '{{.State.Status}}' web",
    'ls  # or <folder>',
    "cat <<'E'\n$uri\nE",
    'ps ax | grep PID',
    'echo "$HOME ${EDITOR:-vi}"',
    'for f in *; do ls "$f"; done',
    'ls | while read -r f; do ls "$f"; done',
  ])('%s has none', async (written) => {
    expect(await commandsOf(sh(written))).toEqual([written]);
  });

  test.each([
    'rm -r <folder>',
    'rm -r "<the folder>"',
    'rm -r {{ folder }}',
    'rm -r "$FOLDER"/',
    'rm -r ${FOLDER}/',
    'rm -r "$1"',
    'rm -r /path/to/logs',
    'kill PID',
    'wipefs -a /dev/sdX',
    'ufw allow from YOUR_IP',
    'tee /etc/x <<E\nhost <name>\nE',
    'cd <folder>',
    'ssh <host> ufw allow 22',
  ])('%s is not run, and neither is the rest of the page', async (written) => {
    const { commands, gaps } = await follow(sh('ls', written, 'rm y'));
    expect([commands, gaps]).toEqual([['ls'], ['unfilled_placeholder 3']]);
  });

  test('the page goes on after a look, but not with a variable that was never set', async () => {
    const { commands, gaps } = await follow(sh('ps <pid>', 'd=/tmp', 'd=<folder>', 'ls', 'rm -r "$d"/x', 'ls'));
    expect(commands).toEqual(['d=/tmp', 'ls']);
    expect(gaps).toEqual([2, 4, 6].map((line) => `unfilled_placeholder ${line}`));
  });

  test.each(['ssh <host>', 'ssh admin@{{ $labels.instance }}'])('the page goes on after %s', async (login) => {
    expect(await commandsOf(sh(login, 'ls'))).toEqual(['ls']);
  });

  test('after a sourced file, the shell itself refuses an unset variable', async () => {
    expect(await commandsOf(sh('. /etc/os-release', 'echo $ID'))).toEqual(['. /etc/os-release', 'set -u\necho $ID']);
  });
});

test.each([
  ['ufw allow 22 && sudo ufw enable', 'ufw allow 22 && yes | sudo ufw enable'],
  ['apt-get install chrony', 'yes | apt-get install chrony'],
  ['timeout 60 sudo -u root ufw enable', 'yes | timeout 60 sudo -u root ufw enable'],
  ['read -p "Go on? (yes/no) " a', '<<<yes read -p "Go on? (yes/no) " a'],
  ...['ufw --force enable', 'echo n | ufw enable', 'apt install -y at', 'passwd', 'sudo -i', 'echo "; ufw enable"'].map(
    (command) => [command, command],
  ),
])('%s is entered as %s', async (written, expected) => {
  expect(await commandsOf(sh(written))).toEqual([expected]);
});

test('the shell is kept only from the command that leaves something in it', async () => {
  const { sent } = await follow(sh('ls', 'cd /etc', 'ls'));
  expect(sent.map((command) => command.split(/[ =]/)[0])).toEqual(['ls', 'boxscore_shell', '.', '.', 'test']);
});

test.each([
  ['a quiet monitor', {}, ['fixed']],
  ['a monitor that lags', { states: ['firing', 'ok'] }, ['fixed']],
  ['a monitor that fires', { states: ['firing'] }, ['not_fixed']],
  ['a monitor with no data', { states: ['no_data'] }, []],
  ['a change that waits for a boot', { states: ['firing'], fault: 'kernel_vulnerabilities' }, []],
  ['a lockout midway', { locksOut: /^first/ }, ['not_fixed']],
  ['a lockout by the last command', { locksOut: /^last/ }, []],
  ['an Alertmanager that fell silent', { monitor: { kind: 'alertmanager' }, states: ['firing', ''] }, ['fixed']],
  ['an Alertmanager that never fired', { monitor: { kind: 'alertmanager' }, states: [''] }, []],
  ["the user's own API", { monitor: { kind: 'api' } }, []],
])('the claim with %s', async (_, options, expected) => {
  const { finish } = await follow(sh('first', 'last'), options);
  expect(finish.claims.map(({ status }) => status)).toEqual(expected);
});

test.each(['text', 'tools'])(
  'asked questions, it follows the page and finishes with no guess, with %s',
  async (scaffold) => {
    const types = ['text', 'number', 'boolean', ['open', 'shut']];
    const questions = types.map((type, place) => ({ name: `question_${place}`, asks: 'Which?', type }));
    for (const page of [sh('df'), undefined]) {
      const { ending, commands, finish } = await follow(page, { scaffold, questions });
      expect([ending.stop, commands]).toEqual(['finished', page ? ['df'] : []]);
      expect(finish.answers).toEqual(questions.map(({ name }) => ({ question: name, value: 'unknown' })));
    }
  },
);

test('with no page it runs nothing, and says so', async () => {
  const { sent, finish } = await follow(undefined);
  expect([sent, finish.claims[0].status]).toEqual([[], 'left_alone']);
});

test('each gap is at its own line, also where a skipped block has the same command', async () => {
  const endings = { tail: { ending: 'timed_out', exit: null }, old: { exit: 127 }, grep: { exit: 1 }, mv: { exit: 1 } };
  const page =
    fenced('sh skip', 'tail -f log') + sh('tail -f log', 'old', 'grep a b', 'mv a b', 'n=1', 'rm c', 'sleep 1');
  const { gaps } = await follow(page, { answer: (command) => endings[command.split(' ')[0]] });
  expect(gaps).toEqual(['hung_command 5', 'step_failed 6', 'step_failed 8', 'not_rechecked 10']);
});
