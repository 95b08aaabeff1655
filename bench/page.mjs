// Times what a reader does with a run's report.html in Chromium. Usage: node bench/page.mjs RUN
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../scripts/chromium.mjs';

const path = resolve(process.argv[2], 'report.html');
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  const seconds = await page.evaluate(async () => {
    const taken = { 'Load the page': performance.getEntriesByType('navigation')[0].domComplete / 1000 };
    const go = async (step, hash, id) => {
      const start = performance.now();
      const changed = new Promise((done) =>
        new MutationObserver(done).observe(document.getElementById(id), { childList: true }),
      );
      location.hash = hash;
      await changed;
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      taken[step] = (performance.now() - start) / 1000;
    };
    await go('List every episode', '#episodes', 'list-tally');
    await go('Filter the list', '#episodes?show=scored&page=99999', 'list-tally');
    await go('Open an episode', document.querySelector('#list a').hash, 'episode-body');
    return taken;
  });
  console.log(`${(statSync(path).size / 1e6).toFixed(1)} MB`);
  for (const [step, amount] of Object.entries(seconds)) console.log(`${step}: ${amount.toFixed(2)} s`);
} finally {
  await browser.close();
}
