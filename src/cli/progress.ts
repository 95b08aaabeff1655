import { createLogUpdate } from 'log-update';
import picocolors from 'picocolors';
import { join as shellLine } from 'shlex';
import { escapeControls } from '../core/util/escape-controls.js';
import { isThinking } from '../episode/progress-words.js';
import type { RunEvent } from '../ladder/run/events.js';
import { paint } from '../report/document/terminal.js';
import { clip, count } from '../report/document/words.js';
import { episodeLabel } from '../report/sections/failures.js';
import { outcomeOf } from '../report/sections/scenario-table.js';
import { hasColor } from './output.js';
import { RunStatus } from './run-status.js';

export interface Progress {
  onEvent(event: RunEvent): void;
  stop(): void;
}

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 200;
const PIPED_STATUS_MS = 60_000;
const LONGEST_DOING = 200;
/** An episode that has done one thing for this long shows for how long. */
const NOTABLE_MS = 5000;

/**
 * On a terminal, running episodes and the run's status are redrawn below the finished ones. Elsewhere each change is
 * a plain line, and the status follows each episode and each minute.
 */
export function showProgress(stream: NodeJS.WriteStream): Progress {
  const palette = picocolors.createColors(hasColor(stream));
  const live = stream.isTTY && process.env.TERM !== 'dumb' ? createLogUpdate(stream, { showCursor: true }) : null;
  const running = new Map<string, { label: string; doing: string; sinceMs: number }>();
  const status = new RunStatus();
  const startedMs = Date.now();
  let frame = 0;

  const stamped = (line: string): string => `${palette.dim(clock(Date.now() - startedMs).padStart(5))}  ${line}`;
  const say = (line: string): void => {
    live?.clear();
    stream.write(`${stamped(line)}\n`);
  };
  const sayStatus = (): void => {
    const line = status.line(Date.now());
    if (!live && line) say(line);
  };
  const draw = (): void => {
    const spinner = palette.cyan(SPINNER[frame++ % SPINNER.length]);
    const width = Math.max(20, (stream.columns || 80) - 10);
    // What scrolls off the screen can no longer be erased.
    const room = Math.max(1, Math.floor(((stream.rows || 24) - 4) / 2));
    const lines = [...running.values()].slice(0, room).flatMap(({ label, doing, sinceMs }) => {
      const lasted = Date.now() - sinceMs < NOTABLE_MS ? '' : ` (${clock(Date.now() - sinceMs)})`;
      return [
        `    ${spinner}  ${clip(label, width)}`,
        `         ${palette.dim(clip(doing, width - lasted.length) + lasted)}`,
      ];
    });
    if (running.size > room) lines.push(`       and ${running.size - room} more`);
    live?.([...lines, stamped(status.line(Date.now()) || spinner)].join('\n'));
  };
  const timer = (live ? setInterval(draw, FRAME_MS) : setInterval(sayStatus, PIPED_STATUS_MS)).unref();

  return {
    onEvent(event: RunEvent): void {
      const label = 'episode' in event ? escapeControls(episodeLabel(event.episode)) : '';
      switch (event.kind) {
        case 'note':
          say(escapeControls(event.text));
          break;
        case 'spent':
          status.money = event;
          break;
        case 'begun': {
          status.begin(event);
          const kept = event.planned > event.pending ? ` (${event.planned - event.pending} kept from before)` : '';
          say(
            `${count(event.pending, 'episode')}${kept}, ${Math.min(event.concurrency, event.pending)} at a time, into ${escapeControls(event.folder)}`,
          );
          say(
            palette.dim(`To watch it in a browser: ${escapeControls(shellLine(['boxscore', 'view', event.folder]))}`),
          );
          break;
        }
        case 'ruled_out':
          status.noteRuledOut(event.episodes);
          say(`The search leaves out ${count(event.episodes, 'episode')} above the level at which a model stopped.`);
          break;
        case 'doing': {
          const { id } = event.episode;
          const doing = clip(escapeControls(event.doing.trimEnd().replaceAll('\n', ' ⏎ ')), LONGEST_DOING);
          status.noteRunning(id, Date.now());
          if (running.get(id)?.doing === doing) break;
          if (!live && !isThinking(doing)) say(`${label}: ${doing}`);
          running.set(id, { label, doing, sinceMs: Date.now() });
          break;
        }
        case 'retrying':
          say(`${label}: trying again (${clip(escapeControls(event.episode.reason ?? ''), 200)})`);
          break;
        case 'ended': {
          const { id, reason } = event.episode;
          const wasScored = event.episode.status === 'scored';
          const hadBegun = running.delete(id);
          status.noteEnded(id, wasScored, Date.now());
          const cause = !wasScored && reason ? ` (${clip(escapeControls(reason), 200)})` : '';
          say(`[${status.place}] ${label}: ${paint(outcomeOf([event.episode]), palette)}${cause}`);
          if (hadBegun) sayStatus();
          break;
        }
      }
    },
    stop(): void {
      clearInterval(timer);
      live?.clear();
    },
  };
}

function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
