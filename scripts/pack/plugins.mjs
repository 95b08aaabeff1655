// What esbuild changes as it packs the command. None of it may change what the command does.
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { relative } from 'node:path';

/** A module still finds its scripts and pages beside the place that it has in dist. */
export function ownModules(dist) {
  return {
    name: 'own-modules',
    setup({ onLoad }) {
      onLoad({ filter: /\.js$/, namespace: 'file' }, ({ path }) => {
        const place = relative(realpathSync(dist), path);
        if (place.startsWith('..')) return undefined;
        const contents = readFileSync(path, 'utf8')
          .replaceAll('import.meta.', `importMetaOf(${JSON.stringify(place)}).`)
          // The same names, but only in this form can esbuild leave out the unused ones, which are most of zod.
          .replace(/^import \{ z \} from ['"]zod['"]/m, "import * as z from 'zod'");
        return { contents };
      });
    },
  };
}

/** `exports` gives, by package, the one export that the source uses. An import of any other fails the build. */
export function packedApart(exports, loading) {
  return {
    name: loading,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: new RegExp(`^(${Object.keys(exports).join('|')})$`) }, ({ path, namespace }) =>
        namespace === loading ? { path, external: true } : { path, namespace: loading },
      );
      onLoad({ filter: /./, namespace: loading }, ({ path }) => {
        const value = `require('${path}').${exports[path]}`;
        const contents = `import { onUse } from './on-use.mjs';
          const used = ${loading === 'on_use' ? `onUse(() => ${value})` : value};
          export { used as ${exports[path]} };`;
        return { contents, resolveDir: import.meta.dirname };
      });
    },
  };
}

/**
 * ssh2 tries its native addons, and does without any that throws. Its ciphers are taken from the installed package, if
 * that is the version which was packed.
 */
export const sshAddons = {
  name: 'ssh-addons',
  setup({ onResolve, onLoad }) {
    const { version } = createRequire(import.meta.url)('ssh2/package.json');
    const ciphers = `if (require('ssh2/package.json').version !== '${version}') throw new Error('another ssh2');
      module.exports = require('ssh2/lib/protocol/crypto/build/Release/sshcrypto.node');`;
    onResolve({ filter: /./, namespace: 'addon' }, ({ path }) => ({ path, external: true }));
    onResolve({ filter: /\/sshcrypto\.node$/ }, () => ({ path: 'ciphers', namespace: 'addon' }));
    onResolve({ filter: /^cpu-features$/ }, ({ path }) => ({ path, external: true }));
    onLoad({ filter: /./, namespace: 'addon' }, () => ({ contents: ciphers }));
  },
};
