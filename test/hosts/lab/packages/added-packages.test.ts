import { expect, test } from 'vitest';
import { fetchPackages, identityWith } from '../../../../src/hosts/lab/packages/added-packages.js';

const image = { identity: 'debian-bookworm-1', installed: ['ufw', 'mdadm'] };

test('packages that the image has are not fetched, and leave its identity alone', async () => {
  expect(await fetchPackages(image, ['mdadm', 'ufw', 'ufw'])).toBeUndefined();
  expect(identityWith(image, [])).toBe(image.identity);
});

test('the identity follows the versions that were added, in whatever order they were asked for', () => {
  const [tree, newerTree, jq] = ['tree_2.1', 'tree_2.2', 'jq_1.6'].map((name) => ({ files: [`${name}_amd64.deb`] }));
  expect(identityWith(image, [tree, jq])).toMatch(/^debian-bookworm-1\+packages-\w+$/);
  expect(identityWith(image, [jq, tree, jq])).toBe(identityWith(image, [tree, jq]));
  expect(identityWith(image, [newerTree, jq])).not.toBe(identityWith(image, [tree, jq]));
});
