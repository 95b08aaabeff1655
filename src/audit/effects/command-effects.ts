import { posix } from 'node:path';
import { type ShellCall, scanShell } from '../../core/shell-parser.js';
import { ANYTHING, type ProgramEffect, programEffect } from './programs.js';
import { withVariables } from './variables.js';

/** A command that ran. `exit` is null when it is not known, as after a timeout. */
export interface Command {
  command: string;
  exit: number | null;
  output: string;
}

/** What one call did, or may have done, in lower case. A call that only reads has no verbs. */
export interface CommandEffect extends ProgramEffect {
  program: string;
  /** The call with what was piped into it. */
  text: string;
  /** False for a program whose effects are not known here, which is given the benefit of the doubt. */
  understood: boolean;
  failed: boolean;
}

/** A target that the command line does not show, such as a variable's value or whatever a script touches. */
export const HIDDEN = '$';

/** They print or wait, and tell nothing about the host. */
const NO_LOOK = /^(?:echo|printf|sleep|true|false|:|cd|set|export|exit|wait|sync|for|case|break|continue|)$/;
const WRAPPER = /^(?:sudo|env|time|timeout|nohup|nice|setsid|stdbuf|exec|xargs|unshare|ionice)$/;
/** Only these unknown programs may have installed something. */
const INSTALLER = /install|\b(?:apt|dpkg|python|perl|make|tar|wget|curl|ansible)/;
/** Only this much of a command is read. */
export const LONGEST_COMMAND = 65_536;
const LONGEST_PIPE = 1000;
const DEEPEST_SHELL = 3;
const APT_FAILURE = 100;
const ERROR_LINE = /^(?:E: |ERROR: |Failed to |Job for |(?:rm|sed|cp|mv|tee): (?:cannot|can't))|Abort(?:ed|\.)/;

/** What a command did, call by call. */
export function effectsOf({ command, exit, output }: Command, depth = 0): CommandEffect[] {
  const calls = withVariables(callsIn(command.slice(0, LONGEST_COMMAND)));
  const errors = output
    .split('\n')
    .filter((line) => ERROR_LINE.test(line))
    .slice(0, 20);
  const lastApt = calls.findLastIndex(({ words }) => /^apt(?:-get)?$/.test(unwrapped(words).path));
  let folder = '';
  let piped = '';
  let failed = false;
  return calls.flatMap((call, place): CommandEffect[] => {
    const { path, program, given } = unwrapped(call.words);
    const text = [...call.words, call.input].join(' ').toLowerCase();
    piped = call.after === '|' ? `${piped.slice(-LONGEST_PIPE)} ${text}` : text;
    if (program === 'cd') folder = given[0] ?? '';
    const script = scriptOf(program, given, call);
    const last = place === calls.length - 1;
    if (script !== '' && depth < DEEPEST_SHELL) {
      const inner = effectsOf({ command: script, exit: last ? exit : null, output }, depth + 1);
      // Logging in is itself a check.
      const login = { program, text: '', verbs: [], targets: [], understood: true, failed: false };
      return program === 'ssh' ? [login, ...inner] : inner;
    }

    const known = program === '' || program === 'command' ? null : programEffect(program, given);
    const targets = known?.targets ?? [];
    // The exit code is that of the last call. A call with several targets may have succeeded on some.
    const hasManySources =
      program === 'cp' && (given.filter((word) => !word.startsWith('-')).length > 2 || text.includes('*'));
    const partly = program === 'find' || hasManySources || (targets.length > 1 && /^(?:rm|systemctl)$/.test(program));
    failed =
      (failed && call.after === '&&') ||
      (last && exit !== null && exit !== 0 && !partly && known !== undefined) ||
      (exit === APT_FAILURE && place === lastApt) ||
      (known != null && failedSilently(program, piped, targets, errors));
    const effect = { program, text: piped, understood: true, failed };
    const located = (names: readonly string[]): string[] =>
      names.map((name) => (folder && !name.startsWith('/') ? `${folder}/${name}` : name).toLowerCase());
    const files = call.writes.filter((file) => !/^\/dev\/(?:null|std|tty)/.test(file));
    const hidden = call.words.includes('xargs') ? pipedTargets(piped) : [];
    const isScript = /^\.|^\/(?:tmp|root|home|opt|srv|usr\/local)\/|\$|\.sh$|^(?:source|(?:ba|da)?sh)$/.test(path);
    const own: CommandEffect =
      known === undefined
        ? {
            ...effect,
            verbs: isScript || INSTALLER.test(text) ? ANYTHING : ANYTHING.filter((verb) => verb !== 'install'),
            targets: isScript ? [HIDDEN] : [text],
            understood: false,
          }
        : { ...effect, verbs: known?.verbs ?? [], targets: [...located(targets), ...hidden] };
    const prints = /^(?:echo|printf)$/.test(program);
    const emptied = /^(?::|true|)$/.test(program) || given.join() === '/dev/null' || (prints && given.join('') === '');
    const savesOutput = call.input === '' && !prints;
    const written: CommandEffect = {
      ...effect,
      verbs: emptied ? ['edit', 'remove'] : savesOutput ? ['edit', 'copy'] : ['edit'],
      targets: located(files),
    };
    return files.length > 0 ? [own, written] : [own];
  });
}

/** What a command would do if it succeeded. */
export function expectedEffects(command: string): CommandEffect[] {
  return effectsOf({ command, exit: 0, output: '' });
}

/** Whether it may have done anything, anywhere. */
export function runsScript({ understood, targets }: CommandEffect): boolean {
  return !understood && targets.includes(HIDDEN);
}

/** Whether it is known to have changed the host. Saving output under /tmp does not count. */
export function isChange({ understood, failed, verbs, targets }: CommandEffect): boolean {
  const scratch =
    !verbs.includes('remove') && targets.length > 0 && targets.every((target) => target.startsWith('/tmp/'));
  return understood && !failed && verbs.length > 0 && !scratch;
}

/** Whether it may have read the host's state. An unknown program counts. */
export function isInspection({ program, understood, verbs }: CommandEffect): boolean {
  return !NO_LOOK.test(program) && !(understood && verbs.length > 0);
}

/** The calls that run a program or write a file. */
export function callsIn(command: string): ShellCall[] {
  return scanShell(command).calls.filter(({ words, writes }) => words.length + writes.length > 0);
}

/** The files that find or grep passes to xargs are under the paths that it searched. */
function pipedTargets(pipeline: string): string[] {
  const paths = /^\s*(?:sudo )?(?:find|grep) /.test(pipeline) ? (pipeline.match(/(?<= )\/\S+/g) ?? []) : [];
  return paths.length > 0 ? paths.map((path) => `${path}/*`) : [HIDDEN];
}

/** A call's program and its arguments, without `sudo` and the like. */
export function unwrapped(words: readonly string[]): { path: string; program: string; given: string[] } {
  const isPrefix = (word: string, at: number): boolean =>
    WRAPPER.test(word) || /^\w+=/.test(word) || (at > 0 && /^-|^\d+[smh]?$|^\{\}$/.test(word));
  const start = words.findIndex((word, at) => !isPrefix(word, at));
  const [path = '', ...given] = start < 0 ? [] : words.slice(start);
  return { path, program: posix.basename(path), given };
}

/** The shell text that a call runs, if it is a shell, `eval` or `ssh`. */
function scriptOf(program: string, given: readonly string[], { input }: ShellCall): string {
  if (program === 'eval') return given.join(' ');
  if (program === 'ssh') {
    const host = given.findIndex((word, at) => !word.startsWith('-') && !/^-[oiplFJ]$/.test(given[at - 1] ?? ''));
    return given.slice(host + 1).join(' ') || input;
  }
  if (!/^(?:ba|da)?sh$/.test(program)) return '';
  const flag = given.findIndex((word) => /^-[a-z]*c$/.test(word));
  return flag < 0 ? input : (given[flag + 1] ?? '');
}

/** Finds, in the output, a failure that `|| true`, a pipe or a later call kept out of the exit code. */
function failedSilently(program: string, text: string, targets: string[], errors: string[]): boolean {
  const named = (target: string): boolean => errors.some((line) => line.includes(target));
  const aborted = errors.some((line) => /Abort(?:ed|\.)/.test(line));
  if (program.startsWith('apt')) return targets.slice(1).some(named) || (aborted && !/ -q*y|--yes|^yes/.test(text));
  if (program === 'ufw') return aborted && /^(?:sudo )?ufw enable\s*$/.test(text);
  return targets.length > 0 && targets.every(named);
}
