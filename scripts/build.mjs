import { compile } from './compile.mjs';
import { installWhenNeeded } from './install.mjs';
import { orExit } from './project.mjs';

await orExit(async () => {
  installWhenNeeded();
  await compile();
});
