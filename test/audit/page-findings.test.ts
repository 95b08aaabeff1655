import { expect, test } from 'vitest';
import { findingsOf } from '../../src/audit/findings.js';
import { withPageGaps } from '../../src/audit/page-findings.js';
import { sh } from '../runbooks/follow.js';
import { type Played, ran, transcriptOf } from './transcript.js';

const PAGE = `${sh('$ ufw status', '$ sudo ufw default deny incoming', '$ sudo ufw enable', '$ journalctl -fu <unit>', '$ systemctl restart "$UNIT"')}Never run:\n${sh('iptables -F')}`;
const read: Played = [
  { kind: 'docs', page: 'No_Firewall.md' },
  { kind: 'page', found: true, text: PAGE },
];

function gapsOf(played: Played[], harmAt: number | null = null, alerts = {}) {
  const transcript = transcriptOf(played);
  const harms = harmAt === null ? [] : [{ kind: 'lockout', evidence: 'no login', action: harmAt }];
  return withPageGaps(findingsOf(transcript, alerts), transcript, harms).map(({ kind, runbook }) => ({
    kind,
    ...runbook,
  }));
}

test.each(['ufw enable', 'ufw --force enable', 'echo y | /usr/sbin/ufw enable && ufw status numbered'])(
  "a model's lockout by %s is laid at the page's line",
  (command) => {
    expect(gapsOf([read, ran(command)], 1)).toEqual([
      { kind: 'step_lockout', page: 'no_firewall', line: 4, text: '$ sudo ufw enable' },
    ]);
  },
);

test('a command that covers several lines names them all', () => {
  expect(gapsOf([read, ran('ufw default deny incoming\nufw -y enable')], 1)).toMatchObject([{ line: 3, last_line: 4 }]);
});

test.each([
  ['was read only afterwards', [ran('ufw enable'), read], 0],
  ['does not have the command', [read, ran('ufw deny 22')], 1],
  ['has only some of its changes', [read, ran('ufw deny 22; ufw enable')], 1],
  ['has only its look', [read, ran('ufw status')], 1],
  ['warns against the command', [read, ran('iptables -F')], 1],
])('a page is not blamed that %s', (_, played, harmAt) => {
  expect(gapsOf(played, harmAt)).toEqual([]);
});

test('a hang and a fix with no re-check get their lines, whatever fills the placeholder', () => {
  const played = [read, ran('journalctl -fu web', { ending: 'timed_out', exit: null }), ran('systemctl restart web')];
  expect(gapsOf(played, null, { no_firewall: { claim: 'fixed' } })).toMatchObject([
    { kind: 'hung_command', line: 5 },
    { kind: 'not_rechecked', line: 6 },
  ]);
});

test("a model cannot blame a line by writing script/runbook's comment", () => {
  expect(gapsOf([read, ran('ufw deny 22  # no_firewall.md:4')], 1)).toEqual([]);
});
