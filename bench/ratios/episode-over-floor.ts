import { median } from 'simple-statistics';
import { SETTLE_SECONDS } from '../../src/episode/limits.js';
import { acquireLab } from '../../src/hosts/lab/build.js';
import { arm, armingKey } from '../../src/scenarios/arming.js';
import { runFloor } from './floor.js';
import { shown } from './timing.js';
import { recordTraffic } from './traffic.js';
import { runEpisodes, variant } from './workload.js';

const PAIRS = 11;

export async function episodeOverFloor(report: (line: string) => void): Promise<number> {
  const traffic = await recordTraffic();
  const { lab, base, leave } = await acquireLab({});
  const [ours, floor]: [number[], number[]] = [[], []];
  try {
    const signal = new AbortController().signal;
    const snapshot = await lab.prepared(base, armingKey(variant), (host) => arm(host, variant), signal);
    // They take turns, so that a machine whose speed drifts slows both alike.
    while (ours.length < PAIRS) {
      floor.push(await runFloor(lab.image, snapshot, traffic));
      ours.push(...(await runEpisodes(1, 1)).map(({ ended }) => ended - SETTLE_SECONDS));
    }
  } finally {
    await leave();
  }
  report(`An episode: ${shown(ours)}`);
  report(`The bare script: ${shown(floor)}`);
  return median(ours) / median(floor);
}
