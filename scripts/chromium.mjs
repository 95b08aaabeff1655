import { chromium } from 'playwright-core';
import which from 'which';
import { log, step } from './project.mjs';

/** Only the tests and the screenshot need a browser. */
export async function installChromium() {
  if (await which('chromium', { nothrow: true })) return;
  const isRoot = process.getuid?.() === 0;
  log(`Installing chromium with apt-get${isRoot ? '' : ', through sudo'}, for the report's tests.`);
  const aptGet = (...words) => {
    const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', '-o', 'DPkg::Lock::Timeout=120', ...words];
    step(isRoot ? 'env' : 'sudo', isRoot ? command : ['env', ...command]);
  };
  try {
    aptGet('update');
  } catch {
    log('apt-get update failed. Trying with the lists at hand.');
  }
  try {
    aptGet('install', '--yes', '--no-install-recommends', 'chromium');
  } catch {
    throw new Error('Chromium could not be installed. Install it yourself, so that `chromium` is on the PATH.');
  }
}

/** Debian's Chromium, with its own calls home switched off. */
export async function launchChromium() {
  return chromium.launch({ executablePath: await which('chromium'), args: ['--disable-gpu', '--disable-quic'] });
}
