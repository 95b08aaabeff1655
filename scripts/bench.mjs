import { compileWhenNeeded } from './compile.mjs';
import { installWhenNeeded } from './install.mjs';
import { log, orExit } from './project.mjs';

await orExit(async () => {
  installWhenNeeded();
  await compileWhenNeeded();
  const { installPrerequisites } = await import('../dist/hosts/lab/prerequisites.js');
  await installPrerequisites(log);
});

const { register } = await import('tsx/esm/api');
register();
await import('../bench/main.ts');
