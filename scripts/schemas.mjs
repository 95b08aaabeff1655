import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileWhenNeeded } from './compile.mjs';
import { installWhenNeeded } from './install.mjs';
import { orExit, root } from './project.mjs';

await orExit(async () => {
  installWhenNeeded();
  await compileWhenNeeded();
  const { publishedSchemas } = await import('../dist/receipts/formats.js');
  for (const [name, text] of Object.entries(publishedSchemas())) writeFileSync(join(root, 'schemas', name), text);
});
