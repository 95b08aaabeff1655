// Preloaded into the command. At exit it lists every script that was compiled or required, and any bytecode turned down.
const { writeFileSync } = require('node:fs');
const vm = require('node:vm');

const scripts = [];
const rejected = [];
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    scripts.push(options.filename);
    if (this.cachedDataRejected !== false) rejected.push(options.filename);
  }
};
process.on('exit', () => {
  const files = [...scripts, ...Object.keys(require.cache).filter((path) => path !== __filename)];
  writeFileSync(process.env.LOADS_FILE, JSON.stringify({ files, rejected }));
});
