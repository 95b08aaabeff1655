// npm runs this before it packs the project, as it does to install from a git URL, and after `npm ci`.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { compile, isCompiled } from './compile.mjs';
import { installWhenNeeded, isInstalling } from './install.mjs';
import { orExit, root, step } from './project.mjs';

await orExit(async () => {
  if (isInstalling()) return;
  const link = doomedLink();
  if (link) {
    unlinkSync(link);
    mkdirSync(link, { recursive: true });
  }
  if (!isCompiled()) {
    installWhenNeeded();
    await compile();
  }
  // The dependencies that npm had put there went with the folder that the link replaced.
  if (link) step('npm', ['install', '--global', '--install-links', root]);
});

/**
 * To install a git URL, npm runs `npm install` in a temporary clone. It passes `--global` on to that by mistake, so
 * the package's folder becomes a link to the clone, which is then deleted.
 */
function doomedLink() {
  const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix } = process.env;
  if (!isGitInstall || !prefix) return undefined;
  const path = join(prefix, 'lib/node_modules/boxscore');
  return existsSync(path) && lstatSync(path).isSymbolicLink() && realpathSync(path) === realpathSync(root)
    ? path
    : undefined;
}
