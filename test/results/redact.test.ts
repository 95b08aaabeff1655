import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { sha256 } from '../../src/core/util/sha256.js';
import { freezeLadder } from '../../src/ladder/plan/freeze.js';
import { RunFolder } from '../../src/receipts/folder/run-folder.js';
import { pageLines, unpackedLine } from '../../src/results/archive/packed-page.js';
import { bundleRun } from '../../src/results/bundle/bundle.js';
import { Redactor } from '../../src/results/redact/redactor.js';
import { ownPack } from '../ladder/own-pack.js';
import { scratchFolder } from '../scratch-folder.js';
import { filesIn, MODEL, readJson, sharedRun, unzip, verdictOn } from './forge.js';

const PRINTED = [
  'inet 172.20.4.9/24 inet6 fd12:3456::9/64',
  'Dec 25 10:00:00 rack7-node sshd[1]: Accepted from bastion9',
  'curl http://metrics.acme-corp.com/ as root@web',
].join('\n');

const run = sharedRun(1, {
  ladder: { models: [{ ...MODEL, base_url: 'https://gpu1.acme-corp.com/v1' }, 'script/reference'] },
  edit({ evidence, transcript }) {
    evidence.host = 'web';
    transcript.turns[2].steps[0].outcome.output = PRINTED;
  },
});

async function bundled(options: (folder: string) => object) {
  const folder = await run.copy();
  const out = join(dirname(folder), 'out.zip');
  const [{ id }] = (await readJson(folder, 'results.json')).episodes;
  await writeFile(join(folder, 'episodes', id, 'agent.log'), `agent started\n${PRINTED}`);
  await writeFile(
    join(dirname(folder), 'hosts.yaml'),
    'hosts: [{ name: web, kind: ssh, address: 172.20.4.9, jump: [{ address: bastion9 }] }]',
  );
  await bundleRun(folder, { out, ...options(dirname(folder)) });
  expect(await verdictOn(out)).toBe('verified');
  const unpacked = await unzip(out);
  let text = '';
  for (const name of await filesIn(unpacked)) {
    const content = await readFile(join(unpacked, name));
    if (name.endsWith('.br')) text += brotliDecompressSync(content);
    else if (name.endsWith('.html')) for await (const line of pageLines([content])) text += unpackedLine(line) ?? line;
    else text += content;
  }
  const [was, now] = [await readJson(folder, 'results.json'), await readJson(unpacked, 'results.json')];
  const verdicts = ({ episodes }) => episodes.map(({ id, passed, alerts }) => ({ id, passed, alerts }));
  expect(verdicts(now)).toEqual(verdicts(was));
  return { folder, unpacked, text, zip: await readFile(out) };
}

test('a redacted bundle has no address or host name in any file, keeps its verdicts, and is repeatable', async () => {
  const options = (home) => ({ redact: { hosts: join(home, 'hosts.yaml') } });
  const { text, unpacked, zip } = await bundled(options);
  expect(text.match(/172\.20\.4|fd12:|acme-corp|rack7|bastion9|@web\b|"host": "web"|10\.0\.2\.2/g)).toBeNull();
  expect(text).toContain("the shop's web service");
  expect(text).toContain('agent started\ninet 198.18.');
  expect(await readJson(unpacked, 'bundle.json')).toMatchObject({ redacted: true, plan_redacted: true });
  expect((await bundled(options)).zip.equals(zip)).toBe(true);
});

test("withheld recipes keep their hashes and the plan's, and no control's transcript gives a solution away", async () => {
  const { folder, unpacked, text } = await bundled(() => ({ withholdRecipes: true }));
  const { withheld } = await readJson(unpacked, 'bundle.json');
  const fault = 'frozen/built-in/faults/no_firewall';
  expect((await filesIn(join(unpacked, fault))).join(' ')).toBe('fault.yaml fits.sh runbook.md');
  for (const name of [`${fault}/arm.sh`, 'frozen/built-in/gates/no_firewall.evidence.br'])
    expect(withheld[name]).toBe(sha256(await readFile(join(folder, name))));
  expect(await readJson(unpacked, 'run.json')).toEqual(await readJson(folder, 'run.json'));
  const solution = (await readFile(join(folder, fault, 'controls/reference.sh'), 'utf8')).trim().split('\n').at(-1);
  const control = (await filesIn(unpacked)).find((name) => /script-reference\.tools.*transcript/.test(name));
  expect(await readFile(join(folder, control), 'utf8')).toContain(solution);
  expect(await readFile(join(unpacked, control), 'utf8')).not.toContain(solution);
  expect(text).not.toContain(process.env.LARGE_RUN_SEED);
});

test.each([
  ['app.json', '{ "listen": "172.20.4.9", }\n'],
  ['gates/front.json', '{"listen":"172.20.4.9"}'],
  ['index.br', 'listen 172.20.4.9\n'],
])("a fault's own file %s is bundled and redacted, whatever its name suggests", async (name, content) => {
  // Packed files are searched only if there is a key to look for.
  vi.stubEnv('OPENAI_API_KEY', 'a-key-that-is-in-no-file');
  const [{ pack }, home] = [await ownPack(), await scratchFolder()];
  const path = `faults/own_disk/files/${name}`;
  await mkdir(dirname(join(pack, path)), { recursive: true });
  await writeFile(join(pack, path), content);
  const planned = await freezeLadder({ models: ['script/idle'], scenarios: ['own'], packs: [pack] });
  const folder = await RunFolder.open(join(home, 'run'), planned, (value) => value);
  await folder.begin(planned, null);
  await folder.close();

  const out = join(home, 'out.zip');
  await bundleRun(join(home, 'run'), { out, redact: true });
  expect(await verdictOn(out)).toBe('verified');
  const bundledFile = await readFile(join(await unzip(out), 'frozen/pack', path), 'utf8');
  expect(bundledFile.replace(/198\.18\.0\.\d+/, 'ALIAS')).toBe(content.replace('172.20.4.9', 'ALIAS'));
});

test('a redaction that would change what is judged is refused', async () => {
  const folder = await run.copy();
  // The login probe's answer is the one word "in".
  const options = { out: join(dirname(folder), 'out.zip'), redact: { names: ['in'] } };
  await expect(bundleRun(folder, options)).rejects.toThrow(/would not verify: .*the edited evidence gives/);
});

test.each([
  ['from 10.1.2.3:22 to 10.1.2.4, and 10.1.2.3.', 'from 198.18.0.1:22 to 198.18.0.2, and 198.18.0.1.'],
  ['8.8.4.4-8.8.8.8 {"a":"\\n8.8.4.4"} 10.1.2.3.443', '198.18.0.1-198.18.0.2 {"a":"\\n198.18.0.1"} 198.18.0.3.443'],
  ['[2001:DB8::1]:22, 2001:db8:0:0:0:0:0:1: refused', '[2001:2::0:1]:22, 2001:2::0:1: refused'],
  ['::ffff:10.1.2.3 fe80::5054:ff:fe12:3400%eth0', '::ffff:198.18.0.1 2001:2::0:1%eth0'],
  ['== listeners\n0302010A\n0100007F\n00000000\n', '== listeners\n010012C6\n0100007F\n00000000\n'],
  ['DB-1.corp.example, db-1 and x.corp.example', 'host-1.invalid, host-2.invalid and host-3.invalid'],
  ['root@web, http://web:80 and a web page', 'root@host-1.invalid, http://host-1.invalid:80 and a web page'],
  ...[
    '127.0.0.1 0.0.0.0/0 [::]:22 ::1 255.255.255.0 203.0.113.7',
    'installed zlib 1.2.13.1 and libfoo 1.2.3.4-1, mawk 1.3.4.20200120',
    'APT::Periodic::Enable at 12:30:45, 52:54:00:12:34:00, std::bad, 1:2.38.1',
    'the lab, shop-web, db-10, localhost',
  ].map((text) => [text, text]),
])('%j becomes %j', (text, expected) => {
  const redactor = new Redactor(['db-1.corp.example', 'web', 'lab', 'shop-web'], 'probe 203.0.113.7 shop-web');
  expect(redactor.text(text)).toBe(expected);
});

test('addresses keep their equalities and nothing else', () => {
  const v4 = fc.ipV4().filter((address) => !/^(0|127|198|2\d\d)\./.test(address));
  const v6 = fc.ipV6().filter((address) => /^[2-9][\da-f]{3}:/.test(address) && !address.includes('.'));
  const property = fc.property(fc.uniqueArray(fc.oneof(v4, v6), { minLength: 1 }), (addresses) => {
    const aliases = new Redactor([], '').text([...addresses, ...addresses].join(' ')).split(' ');
    expect(aliases.slice(addresses.length)).toEqual(aliases.slice(0, addresses.length));
    expect(new Set(aliases).size).toBe(addresses.length);
    for (const alias of aliases) expect(alias).toMatch(/^(198\.18\.0\.\d+|2001:2::0:\w+)$/);
  });
  fc.assert(property, { seed: 1 });
});
