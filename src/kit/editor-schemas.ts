import { z } from 'zod';
import { scaffoldNameSchema } from '../core/protocol/scaffold.js';
import { jsonFile } from '../core/util/json.js';
import { inventorySchema } from '../hosts/inventory.js';
import { ladderSchema } from '../ladder/plan/ladder-file.js';
import { PRESET_NAMES } from '../players/agent/presets/presets.js';
import { faultFileSchema, scenarioFileSchema } from '../scenarios/schema.js';
import { PROBES } from '../verifiers/probe-table.js';
import { factNames } from '../verifiers/wording.js';

type Override = NonNullable<NonNullable<Parameters<typeof z.toJSONSchema>[1]>['override']>;

const FILES: Record<string, [title: string, schema: z.ZodType]> = {
  fault: ["A boxscore fault's fault.yaml", faultFileSchema],
  scenario: ['A boxscore scenario', scenarioFileSchema],
  ladder: ['A boxscore ladder', ladderSchema],
  hosts: ['A boxscore hosts file', inventorySchema],
};

/** The content of `schemas/editor/`, by file name. They describe what people write, so no bundle holds them. */
export function editorSchemas(): Record<string, string> {
  return Object.fromEntries(
    Object.entries(FILES).map(([name, [title, schema]]) => {
      const described = z.toJSONSchema(schema, { target: 'draft-7', io: 'input', override });
      return [`${name}.schema.json`, jsonFile({ title, ...described })];
    }),
  );
}

const override: Override = (context) => {
  allowSoleItem(context);
  listProbes(context);
  listScaffolds(context);
};

/** Unless the ladder defines agents of its own, every scaffold's name is known. */
const listScaffolds: Override = ({ zodSchema, jsonSchema }) => {
  if (zodSchema !== ladderSchema) return;
  const name = { enum: [...scaffoldNameSchema.options, ...PRESET_NAMES] };
  jsonSchema.anyOf = [
    { required: ['agents'] },
    { properties: { scaffolds: { anyOf: [name, { type: 'array', items: name }] } } },
  ];
};

/** The loader checks probes in a refinement, which JSON Schema cannot show, so they are listed here for completion. */
const listProbes: Override = ({ jsonSchema }) => {
  const { properties } = jsonSchema;
  if (!properties?.probe || !properties.expect) return;
  properties.probe = { enum: [...PROBES.keys()] };
  const only = (names: readonly string[]): z.core.JSONSchema.BaseSchema => ({
    type: 'object',
    properties: Object.fromEntries(names.map((name) => [name, {}])),
    additionalProperties: false,
  });
  jsonSchema.oneOf = [...PROBES].map(([name, probe]) => ({
    properties: { probe: { const: name }, with: only(probe.arguments), expect: only(factNames(name)) },
  }));
};

/** Zod describes `oneOrMany` by its list alone, and an editor would then flag a file that loads. */
const allowSoleItem: Override = ({ zodSchema, jsonSchema }) => {
  const { def } = zodSchema._zod;
  if (def.type !== 'pipe' || def.in._zod.def.type !== 'transform' || jsonSchema.type !== 'array') return;
  const { type, items } = jsonSchema;
  delete jsonSchema.type;
  delete jsonSchema.items;
  jsonSchema.anyOf = [items as z.core.JSONSchema.BaseSchema, { type, items }];
};
