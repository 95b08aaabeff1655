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
  // The flags of an npm command that runs us come down in the environment.
  const here = ['--global=false', '--location=project', '--dry-run=false'];
  step('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', ...here], { BOXSCORE_INSTALLING: root });
}

/** True in the scripts that the `npm ci` above runs. Its caller does the compiling. */
export function isInstalling() {
  return process.env.BOXSCORE_INSTALLING === root;
}

function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}
