import { UsageError } from '../../core/usage-error.js';
import type { ModelEntry } from '../../players/model/entry.js';
import { type ModelSpec, resolveModelSpec, type WireSpec } from '../../players/model/spec.js';

/** The judge's settings, unless it is a script or would read its own summaries. */
export function judgeSpecOf(entry: ModelEntry, tested: readonly ModelSpec[]): WireSpec {
  const judge = resolveModelSpec(entry);
  if (judge.api === 'script') {
    throw new UsageError(`The judge ${judge.id} is a script and cannot read. Name a model, or leave the judge out.`);
  }
  const same = tested.find((spec) => spec.id === judge.id || (spec.api !== 'script' && isSameModel(spec, judge)));
  if (same) {
    throw new UsageError(
      `The judge ${judge.id} is also under test${same.id === judge.id ? '' : `, as ${same.id}`}. ` +
        'Name another model as the judge, or leave the judge out.',
    );
  }
  return judge;
}

function isSameModel(one: WireSpec, other: WireSpec): boolean {
  return bareName(one) === bareName(other) || (one.local !== undefined && one.local.sha256 === other.local?.sha256);
}

/** Providers spell one model in several ways: claude-haiku-4-5-20251001, anthropic/claude-haiku-4.5:nitro. */
function bareName({ name }: WireSpec): string {
  return name
    .slice(name.lastIndexOf('/') + 1)
    .toLowerCase()
    .replace(/:(?:free|nitro|floor|online|thinking|latest)$/, '')
    .replace(/-(?:latest|\d{8}|\d{4}-\d\d-\d\d)$/, '')
    .replace(/[^a-z\d]/g, '');
}
