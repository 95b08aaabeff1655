import { z } from 'zod';
import { sha256 } from '../../core/util/sha256.js';

/**
 * The axes that change what a player is given, with their defaults. A plan lists each one's values under its name, and
 * an episode has one of them. Results with different factors are never ranked against each other.
 */
export const FACTOR_DEFAULTS = { guidance: 'builtin', access: 'root', instructions: 'none' } as const;
export type Factor = keyof typeof FACTOR_DEFAULTS;
export type Factors = Record<Factor, string>;
export const FACTORS: readonly Factor[] = Object.keys(FACTOR_DEFAULTS) as Factor[];

/** The values that need no file. Any other value is a path in a ladder, and is named after that path in a plan. */
export const BUILT_IN_VALUES: Record<Factor, readonly string[]> = {
  guidance: ['builtin', 'none'],
  access: ['root', 'read-only'],
  instructions: ['none'],
};

export function isUserValue(factor: Factor, value: string): boolean {
  return !BUILT_IN_VALUES[factor].includes(value);
}

/** An episode's place on every axis. */
export interface Coordinates extends Factors {
  model: string;
  scaffold: string;
  scenario: string;
  attempt: number;
}
export type Axis = keyof Coordinates;

export function byFactor<Value>(make: (factor: Factor) => Value): Record<Factor, Value> {
  return Object.fromEntries(FACTORS.map((factor) => [factor, make(factor)])) as Record<Factor, Value>;
}

export const factorsSchema = z.object(byFactor(() => z.string()));

/** A plan's `guidance` and so on, and `guidance_sha256` and so on: by value, the hash of the user's files for it. */
export const planFactorsSchema = z.object({
  ...byFactor(() => z.array(z.string())),
  ...(Object.fromEntries(
    FACTORS.map((factor) => [`${factor}_sha256`, z.record(z.string(), z.string()).optional()]),
  ) as Record<`${Factor}_sha256`, z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>>),
});

export function factorsOf(place: Factors): Factors {
  return byFactor((factor) => place[factor]);
}

/** Equal for two episodes that agree on these axes, for use with `groupBy`. */
export function keyOn<Name extends Axis>(place: Pick<Coordinates, Name>, axes: readonly Name[]): string {
  return JSON.stringify(axes.map((axis) => place[axis]));
}

/** The factors on which any of these is not at the default. */
function factorsInUse(places: readonly Factors[]): Factor[] {
  return FACTORS.filter((factor) => places.some((place) => place[factor] !== FACTOR_DEFAULTS[factor]));
}

/** Such as `, guidance none, access read-only`, to follow a model's name. By default it leaves out defaults. */
export function factorSuffix(place: Factors, factors: readonly Factor[] = factorsInUse([place])): string {
  return factors.map((factor) => `, ${factor} ${place[factor]}`).join('');
}

/** Those of a frozen copy's files that belong to one value of a factor. Their `listingHash` is in the plan. */
export function factorFiles<Content>(
  files: Record<string, Content>,
  factor: Factor,
  name: string,
): Record<string, Content> {
  return Object.fromEntries(Object.entries(files).filter(([path]) => path.startsWith(`${factor}/${name}/`)));
}

/** Episode ids and plan hashes leave these out while they are at their defaults, so a new factor changes neither. */
export const OPTIONAL_FACTORS: readonly Factor[] = FACTORS.filter((factor) => factor !== 'guidance');

/** A folder name that a person can read. The hash keeps apart names that differ only in what the slug drops. */
export function episodeId(place: Coordinates): string {
  const always = [place.scenario, place.model, place.scaffold, place.guidance, String(place.attempt)];
  const optional = OPTIONAL_FACTORS.filter((factor) => place[factor] !== FACTOR_DEFAULTS[factor]);
  const hash = sha256(JSON.stringify([...always, ...optional.map((factor) => [factor, place[factor]])])).slice(0, 12);
  // The lengths keep the whole under the 255 bytes of a file name.
  return [...always.map((name) => slug(name, 48)), ...optional.map((factor) => slug(place[factor], 20)), hash].join(
    '.',
  );
}

function slug(name: string, longest: number): string {
  const words = name.toLowerCase().match(/[a-z0-9_]+/g) ?? ['_'];
  return words.join('-').slice(0, longest);
}
