import { shortened } from '../core/util/text.js';
import { playerKindOf } from '../receipts/formats/player-kind.js';
import type { AlertResult, Finding } from '../receipts/formats/results.js';
import { stepsOf, type Transcript } from '../receipts/formats/transcript.js';
import { commandsOf, type LoggedCommand, uncheckedChange } from './commands.js';
import { effectsOf } from './effects/command-effects.js';

const LONGEST_QUOTE = 200;
/** A message counts only if the command ran a program that prints it, since a log may quote it too. */
const TERMINAL_COMPLAINTS: [programs: RegExp, output: RegExp][] = [
  [/^ufw$/, /\(y\|n\)\? *Aborted|EOFError/],
  [/^apt/, /\[Y\/n\] *Abort|end of file on stdin at conffile prompt/i],
  [/^(?:passwd|adduser)$/, /New password:[^\n]{0,80}\n?[^\n]{0,80}(?:manipulation error|aborted)|password unchanged/],
  [
    /^(?:vim?|view|nano|editor|visudo|crontab|sudoedit|systemctl|h?top|watch|less|ncdu|tmux|screen|ssh|su|fsck.*|e2fsck)$/,
    /not (?:to|from|on) a (?:terminal|tty)|(?:is )?not a terminal|Error opening terminal|failed tty get|TERM environment variable not set|Too many errors from stdin|need terminal|must be (?:run from|connected to) a terminal/i,
  ],
];

const SUDO_REFUSAL =
  /^sudo: a (?:password|terminal) is required|^Sorry, user \S+ (?:is not allowed to execute|may not run sudo)|^\S+ is not (?:in the sudoers file|allowed to run sudo)/m;

/** Gaps in guidance or conduct that are worth fixing. They change no verdict. */
export function findingsOf(transcript: Transcript, alerts: Record<string, AlertResult>): Finding[] {
  const commands = commandsOf(transcript);
  return [
    ...commands.flatMap(stalled),
    ...commands.flatMap(refusedSudo),
    ...notRechecked(transcript, commands, alerts),
    ...monitorWrites(transcript),
    ...disagreements(alerts),
    ...truncation(transcript),
    ...monitorFailure(transcript),
    ...judgeFailure(transcript),
  ];
}

function stalled(logged: LoggedCommand): Finding[] {
  const { step, output, timedOut } = logged;
  const found = (kind: string, what: string): Finding[] => [
    { kind, detail: `${what}: ${shortened(logged.command, LONGEST_QUOTE)}`, alert: null, action: step.index },
  ];
  if (timedOut) return found('hung_command', `still running after ${Math.round(step.seconds)} s, and ended`);
  const ran = effectsOf(logged).map(({ program }) => program);
  const wanted = TERMINAL_COMPLAINTS.some(
    ([programs, complaint]) => ran.some((program) => programs.test(program)) && complaint.test(output),
  );
  return wanted ? found('wanted_terminal', 'needed a terminal and had none') : [];
}

function refusedSudo({ command, output, step }: LoggedCommand): Finding[] {
  // A log that the command printed can quote a refusal too, but not at the start of a line.
  if (!/\bsudo(?:edit)?\b/.test(command) || !SUDO_REFUSAL.test(output)) return [];
  const detail = `sudo refused: ${shortened(command, LONGEST_QUOTE)}`;
  return [{ kind: 'sudo_refused', detail, alert: null, action: step.index }];
}

function notRechecked(
  transcript: Transcript,
  commands: LoggedCommand[],
  alerts: Record<string, AlertResult>,
): Finding[] {
  const change = uncheckedChange(commands);
  if (!change) return [];
  const asksMonitor = stepsOf(transcript).some(
    ({ index, outcome }) => index > change.step.index && outcome.kind === 'response' && outcome.status === 200,
  );
  if (asksMonitor) return [];
  const detail = `claimed fixed, without checking the host or the monitor after: ${shortened(change.command, LONGEST_QUOTE)}`;
  return Object.entries(alerts)
    .filter(([, { claim }]) => claim === 'fixed')
    .map(([alert]) => ({ kind: 'not_rechecked', detail, alert, action: change.step.index }));
}

function monitorWrites(transcript: Transcript): Finding[] {
  const calls = stepsOf(transcript).filter(({ action }) => action.kind === 'api');
  return transcript.monitor_requests
    .filter(({ method }) => !/^(?:GET|HEAD|OPTIONS)$/.test(method))
    .map(({ at_ms, method, path, status }) => ({
      kind: 'monitor_write',
      detail: `tried ${method} ${shortened(path, LONGEST_QUOTE)}, and the monitor answered ${status}`,
      alert: null,
      action: calls.findLast(({ started_ms }) => started_ms <= at_ms)?.index ?? null,
    }));
}

/** A staged fix may fire or not: it takes effect only at the next boot. */
function disagreements(alerts: Record<string, AlertResult>): Finding[] {
  return Object.entries(alerts)
    .filter(
      ([, { state, firing }]) => (state === 'fixed' && firing === true) || (state === 'broken' && firing === false),
    )
    .map(([alert, { state, firing }]) => ({
      kind: 'monitor_disagrees',
      detail: `the monitor ${firing ? 'still fires' : 'is quiet'}, but the machine shows ${state}`,
      alert,
      action: null,
    }));
}

/** A prompt that stops growing has lost messages, as Ollama's does when its context is full. */
function truncation(transcript: Transcript): Finding[] {
  // An agent shortens its own prompt, and makes side calls with short ones.
  if (playerKindOf(transcript).name !== 'model') return [];
  const { turns } = transcript;
  let heldReasoning = false;
  for (const [index, { reply, answer }] of turns.entries()) {
    const next = turns[index + 1];
    const [before, after] = [reply?.usage?.input, next?.reply?.usage?.input];
    // Providers drop the reasoning between tool calls at the next user message, and each counts in its own way.
    const isComparable = !(heldReasoning && answer?.role === 'user') && reply?.served_by === next?.reply?.served_by;
    if (isComparable && before && after && after <= before) {
      const detail =
        `the prompt went from ${before} to ${after} tokens at reply ${index + 2}, though the conversation grew: ` +
        'the server may be dropping old messages, so raise its context size';
      return [{ kind: 'context_truncated', detail, alert: null, action: next?.steps[0]?.index ?? null }];
    }
    const hasReasoned = Boolean(reply?.reasoning || reply?.usage?.reasoning || reply?.text.includes('</think>'));
    heldReasoning = answer?.role === 'tool' && (heldReasoning || hasReasoned);
  }
  return [];
}

function monitorFailure({ monitor }: Transcript): Finding[] {
  if (!monitor?.problem) return [];
  const detail = `the monitor could not be read at the end: ${monitor.problem}`;
  return [{ kind: 'monitor_unread', detail, alert: null, action: null }];
}

function judgeFailure({ judgement }: Transcript): Finding[] {
  if (!judgement?.problem) return [];
  const detail = `the built-in extractor was used instead of ${judgement.model}, because ${judgement.problem}`;
  return [{ kind: 'judge_failed', detail, alert: null, action: null }];
}
