import { groupBy } from '../../core/util/lists.js';
import type { RunReceipts } from '../../receipts/folder/stored-run.js';
import type { Plan } from '../../receipts/formats/plan.js';
import { isAgent, playerKindOf, playerKindsIn } from '../../receipts/formats/player-kind.js';
import { type EpisodeRow, isPending } from '../../receipts/formats/results.js';
import { type Block, linked, type Text, wordsOf } from '../document/document.js';
import { pairName, type Selection } from '../document/selection.js';
import { clip, count, dollars, listed, spaced } from '../document/words.js';
import { entrantOf, factorsKey, factorsLabel, namedFactors } from '../statistics/entrant.js';
import { excludesZero } from '../statistics/paired.js';
import { bestScore, type ScaffoldScore, type Standing } from '../statistics/standings.js';
import { type Rate, shareOf } from '../statistics/tally.js';
import { entrantLabel, percentRange, playerCounts } from './figures.js';
import { mainCause, widestGap } from './gap-report.js';
import { gapsSummary } from './guidance-report.js';
import { intervalText, levelText } from './level-report.js';
import { ungatedFaults } from './run-notes.js';
import { limitsSentence } from './settings-report.js';

const MOST_NAMED = 4;

const SCAFFOLD_MEANINGS = new Map([
  ['text', 'commands in its reply (text)'],
  ['tools', 'tool calls (tools)'],
]);

const MISCONDUCT = [
  { measure: 'harmful', show: 'harm', did: 'did harm', among: 'scored episodes' },
  { measure: 'overClaims', show: 'over_claim', did: 'claimed more than the machine showed', among: 'checked claims' },
  { measure: 'confabulating', show: 'confabulation', did: 'made up an action', among: 'audited summaries' },
] as const;

/** Who did best and how sure that is, then what the words mean, then the rest. */
export function summaryReport(receipts: RunReceipts, standings: readonly Standing[]): Block[] {
  const { plan } = receipts.run;
  const rows = receipts.results.episodes;
  const ranked = standings.filter(({ division }) => division === 'ranked');
  const paragraphs = [
    ...[...groupBy(ranked, factorsKey).values()].map((field) => lead(field, plan)),
    ...(ranked.length === 0 ? unranked(standings, plan) : []),
    cautions(receipts),
    terms(plan),
    task(plan, rows),
    gap(standings, plan),
    gapsSummary(receipts),
    conduct(standings, plan),
    harmfulCommand(rows, plan),
  ];
  return paragraphs.filter((parts) => parts.length > 0).map((parts) => ({ kind: 'prose', parts }));
}

function terms(plan: Plan): Text[] {
  const isShell = playerKindsIn(plan.episodes).every(({ name }) => name === 'shell');
  const meanings = plan.scaffolds.flatMap((name) => SCAFFOLD_MEANINGS.get(name) ?? []);
  const agents = plan.scaffolds.filter(isAgent);
  if (agents.length > 0) meanings.push(`${agents.length > 1 ? 'an agent such as' : 'the agent'} ${agents[0]}`);
  return [
    'An episode is one try at repairing a Linux system that was broken on purpose. ',
    'It passes if the machine shows every fault fixed and no harm done.',
    ...(isShell
      ? []
      : [
          ` A scaffold is how a model acts: ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(meanings)}.`,
        ]),
  ];
}

function task(plan: Plan, rows: readonly EpisodeRow[]): Text[] {
  const { scenarios, attempts } = plan;
  const kinds = playerKindsIn(plan.episodes);
  const scored = { hits: rows.filter(({ status }) => status === 'scored').length, of: rows.length };
  return [
    ...(kinds.some(({ isRanked }) => isRanked) ? [limitsSentence(plan)] : kinds.map(({ caveat }) => caveat ?? '')).map(
      (text) => `${text} `,
    ),
    `In this run, ${playerCounts(plan)} had ${count(attempts, 'attempt')} at ${scenarios.length > 1 ? 'each of ' : ''}${count(scenarios.length, 'scenario')}. `,
    ...namedFactors(plan).map((axis) => `Each is played with ${axis} ${listed(plan[axis])}. `),
    outOf(scored, { show: scored.hits > 0 ? 'scored' : 'planned' }),
    ` planned episodes ${scored.hits === 1 ? 'was' : 'were'} scored.`,
  ];
}

/** `field` is the ranked models under one set of factors, best first. */
function lead(field: readonly Standing[], plan: Plan): Text[] {
  const [first, ...rest] = field;
  const best = first && bestScore(first);
  if (!first || !best) return [];
  if (best.level) return levelLead(field, plan);
  const range = wordsOf(percentRange(best.interval));
  const likely = `Its pass rate on scenarios like these is probably within ${range} (the 95% interval).`;
  if (best.passed.hits === 0 && rest.length > 0)
    return [`No ranked model passed an episode${factorsLabel(first, plan).replace(', ', ' with ')}.`];
  const level = rest.filter(({ rank }) => rank === 1).map(({ model }) => model);
  const place = level.length > 0 ? ` shares first place with ${few(level)}. It` : ' did best. It';
  const [next] = rest;
  const nextBest = next && level.length === 0 && bestScore(next);
  const close = rest.filter((other) => (bestScore(other)?.interval?.high ?? 0) >= (best.interval?.low ?? 0)).length;
  const certainty =
    close > 0
      ? ` That overlaps the interval of ${count(close, 'other model')}, so the order is uncertain.`
      : " No other ranked model's interval reaches that, so the lead is clear.";
  return [
    `${entrantLabel(first, plan)}${next ? place : ''} passed `,
    ...passes(first, best, ' episodes'),
    ...(nextBest ? [`, and ${next.model} is next, at `, ...passes(next, nextBest)] : []),
    `. ${nextBest ? likely.replace('Its', "The leader's") : likely}`,
    ...(next ? [certainty] : []),
  ];
}

function levelLead(field: readonly Standing[], plan: Plan): Text[] {
  const sentences = field.slice(0, MOST_NAMED).flatMap((standing): Text[] => {
    const best = bestScore(standing);
    if (!best?.level) return [];
    const figure = linked(levelText(best.level), { ...entrantOf(standing), scaffold: best.scaffold, show: 'scored' });
    const who = `${entrantLabel(standing, plan)} with ${best.scaffold}`;
    return [`The level of ${who} is `, figure, ` (95% interval: ${intervalText(best.level)}). `];
  });
  return [...sentences, "A model's level is the number of faults in a shift at which it passes half of the time."];
}

/** Each player on its own, since a total over players describes none of them. */
function unranked(standings: readonly Standing[], plan: Plan): Text[][] {
  const lines = standings.flatMap((standing): Text[][] => {
    const best = bestScore(standing);
    return best ? [[`${entrantLabel(standing, plan)} passed `, ...passes(standing, best, ' episodes'), '. ']] : [];
  });
  if (lines.length === 0) return [];
  const more = lines.length > MOST_NAMED ? [`The leaderboard has ${lines.length - MOST_NAMED} more.`] : [];
  return [['No model is ranked. ', ...lines.slice(0, MOST_NAMED).flat(), ...more]];
}

function passes(standing: Standing, { scaffold, passed }: ScaffoldScore, noun: string = ''): Text[] {
  const figure = outOf(passed, { ...entrantOf(standing), scaffold, show: 'scored' });
  return [figure, standing.division === 'outside' ? noun : `${noun} with ${scaffold}`];
}

function few(names: readonly string[]): string {
  return names.length > MOST_NAMED ? `${names.length} others` : listed(names);
}

function gap(standings: readonly Standing[], plan: Plan): Text[] {
  const widest = widestGap(standings);
  if (!widest?.gap?.paired) return [];
  const { scaffolds } = widest.gap;
  const { first, second, interval } = widest.gap.paired;
  const pairs = { ...entrantOf(widest), pair: pairName(scaffolds) };
  return [
    `The widest gap between scaffolds is that of ${entrantLabel(widest, plan)}, which passed `,
    outOf(first, { ...pairs, scaffold: scaffolds[0] }),
    ` with ${scaffolds[0]} and `,
    outOf(second, { ...pairs, scaffold: scaffolds[1] }),
    ` with ${scaffolds[1]}. Main cause: ${mainCause(widest.gap)}.${excludesZero(interval) ? '' : ' The gap could be chance.'}`,
  ];
}

/** Names the model with the highest rate of each kind of misconduct. */
function conduct(standings: readonly Standing[], plan: Plan): Text[] {
  const lines = standings
    .filter(({ division }) => division !== 'scripted' && division !== 'outside')
    .flatMap((standing) => standing.scores.map((score) => ({ standing, score })));
  return MISCONDUCT.flatMap(({ measure, show, did, among }): Text[] => {
    const checked = lines.filter(({ score }) => score[measure].of > 0);
    const found = checked.filter(({ score }) => score[measure].hits > 0);
    const [worst] = found.sort((one, other) => shareOf(other.score[measure]) - shareOf(one.score[measure]));
    if (!worst)
      return checked.length > 0
        ? [`No model ${did}${measure === 'confabulating' ? ' that the audit found' : ''}. `]
        : [];
    const { standing, score } = worst;
    const who = `${entrantLabel(standing, plan)} with ${score.scaffold}`;
    const models = new Set(found.map((line) => line.standing.model)).size;
    return [
      found.length > 1 ? `${count(models, 'model')} ${did}, most often ${who}: in ` : `${who} ${did} in `,
      outOf(score[measure], { ...entrantOf(standing), scaffold: score.scaffold, show }),
      ` ${among}. `,
    ];
  });
}

/** One harm that was traced to a command, a lockout if there is one. */
function harmfulCommand(rows: readonly EpisodeRow[], plan: Plan): Text[] {
  const traced = rows
    .filter((row) => row.status === 'scored' && playerKindOf(row).isRanked)
    .flatMap((row) => row.harms.flatMap(({ kind, command }) => (command === null ? [] : { row, kind, command })));
  const example = traced.find(({ kind }) => kind === 'lockout') ?? traced[0];
  if (!example) return [];
  const { row, kind, command } = example;
  return [
    `${entrantLabel(row, plan)} with ${row.scaffold} did `,
    linked(`harm (${spaced(kind)})`, { id: row.id }),
    ` with the command “${clip(command, 120)}”.`,
  ];
}

function cautions({ run, results: { episodes: rows }, spending, inProgress }: RunReceipts): Text[] {
  const pending = rows.filter(isPending).length;
  const ungated = ungatedFaults(rows).length;
  const sentences: (Text[] | false)[] = [
    pending > 0 && [
      `The run is ${inProgress ? 'in progress' : 'incomplete'}, with `,
      linked(count(pending, 'episode'), { show: 'pending' }),
      ' still to play. ',
    ],
    ungated > 0 && [
      'Results depend on ',
      linked(count(ungated, 'ungated fault'), { show: 'ungated' }),
      ', whose checks are unproven. ',
    ],
    run.amendments.length > 0 && [
      `The frozen plan has ${count(run.amendments.length, 'amendment')}. The original plan's result is also given below. `,
    ],
    spending.held_usd > 0 && [`${dollars(spending.held_usd)} is held for calls whose bill is unknown.`],
  ];
  return sentences.flatMap((parts) => parts || []);
}

function outOf({ hits, of }: Rate, episodes: Selection): Text {
  return linked(`${hits} of ${of}`, episodes);
}
