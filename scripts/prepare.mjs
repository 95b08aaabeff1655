// npm runs this before it packs the project, as it does to install from a git URL, and after `npm ci`.
import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile, isCompiled } from './compile.mjs';
import { installWhenNeeded, isInstalling } from './install.mjs';
import { orExit, root, step } from './project.mjs';

const IN_PREFIX = 'lib/node_modules/boxscore';

await orExit(async () => {
  if (isInstalling()) return;
  const link = doomedLink();
  if (link) {
    unlinkSync(link);
    mkdirSync(link, { recursive: true });
    // These installs are thrown away, so their optional addons need not be compiled.
    process.env.npm_config_ignore_scripts = 'true';
  }
  if (!isCompiled()) {
    installWhenNeeded();
    await compile();
  }
  if (link) restoreDependencies(link);
});

/**
 * To install a git URL, npm runs `npm install` in a temporary clone. It passes `--global` on to that by mistake, so
 * the package's folder becomes a link to the clone, which is then deleted.
 */
function doomedLink() {
  const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix } = process.env;
  if (!isGitInstall || !prefix) return undefined;
  const path = join(prefix, IN_PREFIX);
  return existsSync(path) && lstatSync(path).isSymbolicLink() && realpathSync(path) === realpathSync(root)
    ? path
    : undefined;
}

/** Some went with the folder that the link replaced. npm may still be unpacking the others, so nothing is removed. */
function restoreDependencies(folder) {
  const prefix = mkdtempSync(join(tmpdir(), 'boxscore-prefix-'));
  try {
    step('npm', ['install', '--global', '--prefix', prefix, '--install-links', '--no-bin-links', root]);
    cpSync(join(prefix, IN_PREFIX, 'node_modules'), join(folder, 'node_modules'), { recursive: true, force: false });
  } finally {
    rmSync(prefix, { recursive: true, force: true });
  }
}
