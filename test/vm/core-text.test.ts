import { test } from 'vitest';
import { expectCoreTierToSeparateControls } from './core-tier.js';

test('with text, the reference passes all five core scenarios and idle passes nothing that it claims', async () => {
  await expectCoreTierToSeparateControls('text');
});
