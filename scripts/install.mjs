import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { log, root, step } from './project.mjs';

/** Runs `npm ci` unless node_modules already matches the lock file. */
export function installWhenNeeded() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Error(`Node ${process.versions.node} is too old. Install Node 20.19 or later.`);
  }
  const installed = packagesIn('node_modules/.package-lock.json');
  const current = Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
  if (current) return;
  log('Installing the npm packages.');
  step('npm', ['ci', '--include=dev', '--no-audit', '--no-fund']);
}

function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}
