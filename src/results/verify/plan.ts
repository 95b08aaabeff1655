import { groupBy } from '../../core/util/lists.js';
import { sha256OfChunks } from '../../core/util/sha256.js';
import { copyFolder } from '../../receipts/folder/copies.js';
import { episodeId, FACTORS } from '../../receipts/formats/axes.js';
import type { FileHashes } from '../../receipts/formats/frozen.js';
import type { Plan, Run } from '../../receipts/formats/plan.js';
import { factorHashesIn, listingHash, originalPlanHash, planHash } from '../../receipts/formats/plan-hash.js';
import { originalPlan } from '../../receipts/formats/plan-history.js';
import { idAtRevision } from '../../receipts/formats/planned.js';
import { isAgent } from '../../receipts/formats/player-kind.js';
import type { Contents } from '../archive/contents.js';
import { Disagreement, requireSame } from '../archive/disagreement.js';
import { copiedFiles, isGateRecord, isRecipe } from '../archive/layout.js';
import { readChecked } from '../archive/read-checked.js';
import { inTime } from '../archive/rescore.js';

const RUN = 'run.json';

/** The plan has its hash, and the copies are the files that this hash covers. */
export async function checkPlan(contents: Contents, run: Run, withheld: FileHashes): Promise<void> {
  inTime(RUN, () => {
    requireSame(RUN, run.plan_sha256, originalPlanHash(run), 'the plan', 'plan_sha256');
    requireWhole(run.plan);
    requireCopies(run);
  });
  const actual = new Map<string, string | undefined>();
  for (const [name, hash] of copiedFiles(run)) {
    const isWithheld = !contents.has(name) && isRecipe(name) && Object.hasOwn(withheld, name);
    if (!actual.has(name)) actual.set(name, isWithheld ? withheld[name] : await sha256OfChunks(contents.stream(name)));
    if (actual.get(name) !== hash) throw new Disagreement(name, `does not have the hash that ${RUN} gives it`);
    if (isGateRecord(name)) await readChecked(contents, name, 'gate');
  }
}

/** The original plan, and the plan after each amendment. */
export function plansOf(run: Run): Plan[] {
  const changing = run.amendments.filter(({ kind }) =>
    ['models', 'attempts', 'fire_seconds', 'correction'].includes(kind),
  );
  return [...changing.map((_, place) => originalPlan({ ...run, amendments: changing.slice(place) })), run.plan];
}

/** The hash does not cover what an amendment added, so check that each model has every attempt at each scenario. */
function requireWhole(plan: Plan): void {
  const { episodes, models, scenarios, scaffolds, attempts } = plan;
  const revisions = new Map(scenarios.map(({ id, revision }) => [id, revision]));
  const scripted = new Map(models.map((model) => [model.id, model.scripted]));
  for (const key of episodes) {
    const isOnAxes =
      revisions.has(key.scenario) &&
      scripted.get(key.model) === key.scripted &&
      scaffolds.includes(key.scaffold) &&
      FACTORS.every((factor) => plan[factor].includes(key[factor])) &&
      key.attempt <= attempts;
    if (!isOnAxes || key.id !== idAtRevision(episodeId(key), revisions.get(key.scenario)))
      throw new Disagreement(RUN, `has an episode, ${key.id}, that is not on the plan's axes`);
  }
  if (new Set(episodes.map(({ id }) => id)).size < episodes.length) throw new Disagreement(RUN, 'has an episode twice');
  const cell = (model: string, scenario: string): string => JSON.stringify([model, scenario]);
  const cells = groupBy(episodes, ({ model, scenario }) => cell(model, scenario));
  const perScaffold = FACTORS.reduce((product, factor) => product * plan[factor].length, attempts);
  for (const model of models) {
    const wanted = perScaffold * scaffolds.filter((name) => !(model.scripted && isAgent(name))).length;
    for (const { id } of scenarios) {
      const count = cells.get(cell(model.id, id))?.length ?? 0;
      // With no model named, one control plays one scenario only.
      if (count === wanted || (count === 0 && model.scripted)) continue;
      throw new Disagreement(RUN, `plans ${count} episodes of ${model.id} on ${id}, but should plan ${wanted}`);
    }
  }
}

function requireCopies(run: Run): void {
  const plans = new Map(plansOf(run).map((plan) => [planHash(plan, run.about, run.frozen), plan]));
  requireSame(RUN, run.copies[0]?.plan_sha256, run.plan_sha256, 'the original plan', 'copies[0].plan_sha256');
  for (const [place, copy] of run.copies.entries()) {
    const plan = plans.get(copy.plan_sha256);
    if (!plan || copy.folder !== copyFolder(place))
      throw new Disagreement(RUN, `has a copy, ${copy.folder}, of a plan that does not follow from its amendments`);
    const { checks_sha256, prompts_sha256 } = run.frozen;
    const recorded = {
      checks_sha256,
      prompts_sha256,
      scenarios: plan.scenarios.map(({ sha256 }) => ({ sha256 })),
      ...Object.fromEntries(FACTORS.map((factor) => [`${factor}_sha256`, plan[`${factor}_sha256`]])),
    };
    const listed = {
      checks_sha256: listingHash(copy.checks),
      prompts_sha256: listingHash(copy.prompts),
      scenarios: plan.scenarios.map(({ id }) => ({ sha256: listingHash(copy.scenarios[id] ?? {}) })),
      ...factorHashesIn(plan, copy.others),
    };
    requireSame(RUN, recorded, listed, `its list of ${copy.folder}/`);
  }
  if (plans.get(run.copies.at(-1)?.plan_sha256 ?? '') !== run.plan)
    throw new Disagreement(RUN, 'has no copy of the plan as it now stands');
}
