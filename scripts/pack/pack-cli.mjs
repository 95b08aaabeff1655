// Loading hundreds of modules one by one would be most of a run's CPU time. So the command is packed into a few scripts,
// each with V8's bytecode beside it, and launcher.mjs takes the place of its entry. The library stays as tsc wrote it.
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { root } from '../project.mjs';
import { ownModules, packedApart, sshAddons } from './plugins.mjs';

/** Each gets a script of its own, which is read when a model of its kind is connected. */
const SDKS = { '@anthropic-ai/sdk': 'default', openai: 'default' };
/** So does each of these, and it is read when this export is first used. */
const ON_USE = {
  execa: 'execa',
  handlebars: 'default',
  'log-update': 'createLogUpdate',
  'markdown-it': 'default',
  'string-width': 'default',
};
/** These stay in node_modules: most runs never load them, and a newer price list counts without a new build. */
const LEFT_OUT = ['@huggingface/gguf', '@pydantic/genai-prices', 'bullmq', 'ioredis', 'xmlbuilder', 'yauzl', 'yazl'];

/** `dist` holds tsc's output, and the files that are not code. */
export async function packCli(dist) {
  const folder = join(dist, 'cli/packed');
  const entry = join(dist, 'cli/main.js');
  mkdirSync(folder);
  const plugins = [packedApart(SDKS, 'on_import'), packedApart(ON_USE, 'on_use'), ownModules(dist), sshAddons];
  const inputs = await Promise.all([
    pack(folder, 'main', { entryPoints: [entry], external: LEFT_OUT, plugins }),
    ...Object.entries({ ...SDKS, ...ON_USE }).map(([name, used]) =>
      pack(folder, name, { stdin: { contents: `export { ${used} } from '${name}';`, resolveDir: root } }),
    ),
  ]);
  writeFileSync(join(folder, 'LICENSES.txt'), licencesOf(inputs.flat()));
  copyFileSync(join(import.meta.dirname, 'launcher.mjs'), entry);
}

async function pack(folder, name, options) {
  const { outputFiles, metafile } = await build({
    ...options,
    absWorkingDir: root,
    nodePaths: [join(root, 'node_modules')],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20.19',
    supported: { 'dynamic-import': false },
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: 'none',
    metafile: true,
    write: false,
    logOverride: { 'empty-import-meta': 'error' },
  });
  const code = `(function (module, require, importMetaOf, __filename, __dirname) {'use strict';\n${outputFiles[0].text}})`;
  // V8 holds bytecode only against the length of its source, so both files hold the same hash.
  const heading = `// ${createHash('sha256').update(code).digest('hex')}\n`;
  const file = name.replace('/', '+');
  const bytecode = bytecodeOf(heading + code, `dist/cli/packed/${file}.js`);
  writeFileSync(join(folder, `${file}.js`), heading + code);
  writeFileSync(join(folder, `${file}.bytecode`), Buffer.concat([bytecode, Buffer.from(heading)]));
  return Object.keys(metafile.inputs);
}

/** Of every function, where V8 would by itself compile only the outermost. */
function bytecodeOf(source, filename) {
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  // V8 turns down bytecode that was saved under other flags.
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const texts = [...folders].sort().map((folder) => {
    const read = (name) => readFileSync(join(root, folder, name), 'utf8');
    const { name, version, license = '' } = JSON.parse(read('package.json'));
    const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`==== ${name} ${version} ${license}`, ...files.map(read)].join('\n\n');
  });
  return `${texts.join('\n\n')}\n`;
}
