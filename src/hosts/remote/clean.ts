import { execa } from 'execa';
import { z } from 'zod';
import { lines } from '../../verifiers/parsers/text.js';
import { loginAsRoot } from '../ssh/login.js';
import type { Hold } from './hold.js';
import { type Reached, requireMark } from './reach.js';
import { rebootAndWait } from './reboot.js';
import { runScript, sealFor, type Variables } from './scripts.js';
import { clockSkewSeconds, type Survey, surveyHost } from './survey.js';

/** What is needed to take an episode's faults back. It is also kept on the host, for after a killed controller. */
const undoSchema = z.object({ disks: z.array(z.string()), scripts: z.array(z.string()) });
export type Undo = z.infer<typeof undoSchema>;

const RESET_SECONDS = 900;
const UNDO_SECONDS = 600;
/** The roll-back has systemd read its files anew, and that is the slowest step of an undo. */
const ONE_RELOAD = 'systemctl() { [[ $1 == daemon-reload ]] || command systemctl "$@"; }\n';
/** A time daemon mends less than this by itself. */
const CLOCK_STEP_SECONDS = 10;
/** Differences of these kinds are in the running system, and end with it. */
const UNTIL_REBOOT = /^[+-] (kernel-options|listener|mount|loop|array|rule|setting|swap|unit|frozen) /;

/** How the host differs from its baseline: `+` added, `-` lost, `~` changed. It changes nothing. */
export async function differencesFrom({ link }: Reached, survey: Survey): Promise<string[]> {
  return lines(await runScript(link, 'compare', baselineOf(survey)));
}

export async function storedUndo({ link }: Reached, { identity }: Survey): Promise<Undo> {
  const text = await runScript(link, 'read-undo', { SEAL: sealFor(identity) });
  return text === '' ? { disks: [], scripts: [] } : undoSchema.parse(JSON.parse(text));
}

/**
 * Brings a held host back to its baseline, and gives what still differs. `survey` is from before the episode, since
 * the model could have changed the baseline too. It gives null when the host has passed to another controller.
 */
export async function cleanHost(reached: Reached, hold: Hold, survey: Survey, undo: Undo): Promise<string[] | null> {
  const { entry, link } = reached;
  if (entry.reset !== undefined) {
    if ((await hold.exec(':', 30)) === 'taken') return null;
    const failure = await reset(reached, entry.reset);
    if (failure !== undefined) {
      // The faults must not stay on a host that waits in quarantine, nor become its baseline at a release.
      const left = await cleanHost({ ...reached, entry: { ...entry, reset: undefined } }, hold, survey, undo);
      return left && [`- reset ${failure}`, ...left];
    }
    const anew = await surveyHost(link, entry.reboot_seconds ?? RESET_SECONDS);
    requireMark(entry, anew);
    if ((await hold.acquire(anew)) === 'busy') return null;
  }
  if ((await hold.exec(':', 3 * 60)) === 'taken') return null;
  if (!link.isOpen) throw new Error('it cannot be reached');
  await link.exec('systemctl is-system-running --wait', 300);
  const disks = lines(await runScript(link, 'halt-strays'));
  // The scripts wipe these paths, so they run only while each is still our own loop device, and ours alone.
  if (entry.reset === undefined && undo.disks.every((disk) => disks.includes(disk))) {
    // One that fails is not the end: the roll-back may mend it, and the comparison decides.
    for (const script of undo.scripts) await link.exec(ONE_RELOAD + script, UNDO_SECONDS);
  }
  const left = await rollBack(reached, survey);
  if (entry.reboot_seconds === undefined || !left.some((line) => UNTIL_REBOOT.test(line))) return left;
  await rebootAndWait(link, entry.reboot_seconds);
  const afterReboot = await differencesFrom(reached, survey);
  return afterReboot.length === 0 ? [] : rollBack(reached, survey);
}

async function rollBack({ link }: Reached, survey: Survey): Promise<string[]> {
  if ((await clockSkewSeconds(link)) > CLOCK_STEP_SECONDS) await link.exec(`date --set @${Date.now() / 1000}`, 60);
  const left = lines(await runScript(link, 'roll-back', baselineOf(survey)));
  // Our own connection would outlive a lockout that the comparison has missed.
  const login = await loginAsRoot(link.access.server, link.access.credentials);
  if (login.kind !== 'connected') return [...left, `- login ${login.reason}`];
  login.connection.close();
  return left;
}

/** Gives the failure, if there was one. */
async function reset({ link }: Reached, command: string): Promise<string | undefined> {
  const { failed, exitCode, all } = await execa(command, {
    shell: true,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: RESET_SECONDS * 1000,
  });
  if (failed) return `failed (exit ${exitCode ?? 'none'}): ${all.trim().slice(-300).replace(/\s+/g, ' ')}`;
  // A reverted machine knows nothing of the old connection.
  link.drop();
  return undefined;
}

function baselineOf({ identity, baselineSum }: Survey): Variables {
  return { SEAL: sealFor(identity), BASELINE_SUM: baselineSum || 'none' };
}
