#!/usr/bin/env node
// The build puts this at dist/cli/main.js. It runs the scripts that pack-cli.mjs made of src/cli/main.ts.
import { createRequire } from 'node:module';

// An import of one of Node's modules would also load the parts of it that are otherwise lazy.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { fileURLToPath } = require('node:url');
const { Script } = require('node:vm');

const PACKED = join(import.meta.dirname, 'packed');
const loaded = new Map();

function load(name) {
  if (!loaded.has(name)) {
    const path = join(PACKED, name.replace('/', '+'));
    loaded.set(name, !name.startsWith('node:') && existsSync(`${path}.js`) ? run(path) : require(name));
  }
  return loaded.get(name);
}

/** Under another version of Node than the build's, V8 turns the bytecode down and compiles the source. */
function run(path) {
  const source = readFileSync(`${path}.js`).toString();
  const saved = readFileSync(`${path}.bytecode`);
  const heading = source.slice(0, source.indexOf('\n') + 1);
  const isOfSource = saved.subarray(-heading.length).toString() === heading;
  const cachedData = isOfSource ? saved.subarray(0, -heading.length) : undefined;
  const module = { exports: {} };
  const script = new Script(source, { filename: `${path}.js`, cachedData });
  script.runInThisContext()(module, load, importMetaOf, `${path}.js`, PACKED);
  return module.exports;
}

function importMetaOf(place) {
  const url = new URL(`../${place}`, import.meta.url).href;
  return { url, filename: fileURLToPath(url), dirname: dirname(fileURLToPath(url)) };
}

await load('main').ended;
