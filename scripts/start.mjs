import { compileWhenNeeded } from './compile.mjs';
import { installWhenNeeded } from './install.mjs';
import { log, orExit } from './project.mjs';

await orExit(async () => {
  installWhenNeeded();
  await compileWhenNeeded();
  if (process.argv.some((flag) => ['--help', '-h', '--dry-run'].includes(flag))) return;
  const { installPrerequisites } = await import('../dist/hosts/lab/prerequisites.js');
  await installPrerequisites(log);
});

// npm moves to the package's root, but the paths in the flags were typed somewhere else.
process.chdir(process.env.INIT_CWD ?? '.');
// The command runs in this very process, so there is no parent to lose a signal or an exit status.
process.argv.splice(2, 0, 'run');
await import('../dist/cli/main.js');
