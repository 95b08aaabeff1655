import { VERSION } from '../../files/version.js';
import { type Block, listOf, section } from '../../report/document.js';
import { GRADER_VERSION } from '../../verifiers/grade.js';
import type { Verification } from './verify.js';

/** The verdict comes last, where a terminal shows it. */
export function verificationReport(verification: Verification): Block[] {
  return [
    ...section('Checked', listOf(verification.checked)),
    ...section('What this cannot prove', listOf(verification.unproven)),
    ...verdictOf(verification),
  ];
}

function verdictOf({ status, disagreement, made_by }: Verification): Block[] {
  const first = disagreement && `${disagreement.file} ${disagreement.problem}.`;
  if (status === 'verified') return [{ kind: 'paragraph', text: { text: 'Verified.', tone: 'good' } }];
  if (status === 'disagrees') return [{ kind: 'paragraph', text: { text: `Not verified: ${first}`, tone: 'bad' } }];
  const versions = `It says that ${made_by} made it, and this is boxscore ${VERSION} with grader ${GRADER_VERSION}.`;
  const finding = first
    ? `This version first differs here: ${first} Only that version can tell whether this is its doing.`
    : 'This version finds no difference.';
  const text = `Not verified: another version. ${versions} ${finding} Verify it with that version.`;
  return [{ kind: 'paragraph', text: { text, tone: 'warning' } }];
}
