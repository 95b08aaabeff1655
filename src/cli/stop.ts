/** Aborts on Ctrl-C and the like. The handlers stay after the first signal: under npm, one Ctrl-C arrives twice. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());
  return stop.signal;
}
