import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { scratchFolder } from '../scratch-folder.js';
import { unpackDebian } from './debian-programs.js';

export interface Watched {
  /** The exporters' loopback ports, by the `instance` label that their alerts get. */
  targets: Record<string, number>;
  /** Expressions, by the name of their alert. */
  rules: Record<string, string>;
  scrapeSeconds?: number;
}

const TEMPLATES = '/usr/share/prometheus/alertmanager';

const unpack = () => unpackDebian('prometheus', 'prometheus-alertmanager', 'prometheus-node-exporter');

/** Runs Debian's Prometheus and Alertmanager on loopback until the test ends, and gives Alertmanager's address. */
export async function startPrometheus({ targets, rules, scrapeSeconds = 1 }: Watched) {
  const { root } = await unpack();
  const folder = await scratchFolder();
  const file = async (name: string, content: object) => {
    await writeFile(join(folder, name), JSON.stringify(content));
    return join(folder, name);
  };
  const receivers = await file('alertmanager.yml', { route: { receiver: 'nobody' }, receivers: [{ name: 'nobody' }] });
  const alertmanager = await serve(await relocatedAlertmanager(root, folder), [
    `--config.file=${receivers}`,
    `--storage.path=${join(folder, 'silences')}`,
    '--cluster.listen-address=',
  ]);
  const group = { name: 'test', rules: Object.entries(rules).map(([alert, expr]) => ({ alert, expr })) };
  const config = await file('prometheus.yml', {
    global: { scrape_interval: `${scrapeSeconds}s`, scrape_timeout: `${scrapeSeconds}s`, evaluation_interval: '1s' },
    rule_files: [await file('rules.yml', { groups: [group] })],
    alerting: { alertmanagers: [{ static_configs: [{ targets: [`127.0.0.1:${alertmanager}`] }] }] },
    scrape_configs: [
      {
        job_name: 'node',
        static_configs: Object.entries(targets).map(([instance, port]) => ({
          targets: [`127.0.0.1:${port}`],
          labels: { instance },
        })),
      },
    ],
  });
  await serve(join(root, 'usr/bin/prometheus'), [
    `--config.file=${config}`,
    `--storage.tsdb.path=${join(folder, 'series')}`,
    '--rules.alert.resend-delay=5s',
  ]);
  return `http://127.0.0.1:${alertmanager}`;
}

/** Runs Debian's node exporter, which exports the `.prom` files of a folder and nothing of this machine. */
export async function startNodeExporter(folder: string) {
  return serve(join((await unpack()).root, 'usr/bin/prometheus-node-exporter'), [
    '--collector.disable-defaults',
    '--collector.textfile',
    `--collector.textfile.directory=${folder}`,
  ]);
}

/** Debian's build has no flag for the folder of its templates, so a copy gets a relative path of the same length. */
async function relocatedAlertmanager(root: string, folder: string) {
  const program = await readFile(join(root, 'usr/bin/prometheus-alertmanager'), 'latin1');
  const path = join(folder, 'prometheus-alertmanager');
  const relative = TEMPLATES.replace('/usr/', 'usr//');
  await writeFile(path, program.replaceAll(TEMPLATES, relative), { encoding: 'latin1', mode: 0o755 });
  return path;
}

/** Gives the port that the program chose. */
async function serve(program: string, flags: string[]) {
  const { root, env } = await unpack();
  const child = execa(program, ['--web.listen-address=127.0.0.1:0', ...flags], { cwd: root, env, reject: false });
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await child;
  });
  return new Promise<number>((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => {
      const port = /Listening on.*address=127\.0\.0\.1:([1-9]\d*)/.exec(line)?.[1];
      if (port) resolve(Number(port));
    });
    child.then(({ stderr }) => reject(new Error(`${program} ended before it listened: ${stderr}`)));
  });
}
