// Once a flag has changed, V8 turns down all saved bytecode, that of Node's own modules too. So load first, where you can.

/** A process that has used this much is no short one, and will win back what optimising costs. */
const BUSY_CPU_SECONDS = 4;
const LOOK_MILLISECONDS = 3000;

/** On a large machine V8 lets the heap grow to four times what is in use, and a large run keeps much in use. */
export function restrainHeap(): void {
  setFlag('--heap-growing-percent=25');
}

/** A run mostly waits. Until it proves busy, V8's optimising compilers would take more time than they save. */
export function optimiseOnlyWhenBusy(): void {
  // This loads fetch.
  void Response;
  // Its HTTP parser is the one large function in WebAssembly.
  setFlag(`--wasm-tiering-budget=${2 ** 30}`);
  setFlag('--no-opt');
  const timer = setInterval(() => {
    if (process.cpuUsage().user < BUSY_CPU_SECONDS * 1e6) return;
    setFlag('--opt');
    clearInterval(timer);
  }, LOOK_MILLISECONDS).unref();
}

function setFlag(flag: string): void {
  process.getBuiltinModule('node:v8').setFlagsFromString(flag);
}
