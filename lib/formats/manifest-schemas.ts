import { z } from 'zod';

import { GUARDRAIL_KIND, guardrailManifest } from './guardrail-manifest';
import { OPERATOR_POLICY_KIND, operatorPolicyManifest } from './operator-policy-manifest';
import { POLICY_SCHEMAS } from './policy-manifests/schema';
import { KIND, portSecuritySchema } from './port-security';

const BY_KIND: Record<string, z.ZodType> = {
  ...POLICY_SCHEMAS,
  [KIND]: portSecuritySchema,
  [GUARDRAIL_KIND]: guardrailManifest,
  [OPERATOR_POLICY_KIND]: operatorPolicyManifest,
};

/** Stands for every kind, as a file of several documents needs. */
const EVERY_KIND = 'manifest';

export const SCHEMA_FILES = [EVERY_KIND, ...Object.keys(BY_KIND)].map((name) => `${name}.json`);

/** A JSON Schema for editors, made from the schema that the manifests are checked with. */
export function jsonSchemaOf(fileName: string): object | undefined {
  if (!SCHEMA_FILES.includes(fileName)) return undefined;
  const title = fileName.replace(/\.json$/, '');
  const schema = BY_KIND[title] ?? z.union(Object.values(BY_KIND));
  // Draft 7 is the newest that every editor's YAML support reads.
  const options = { io: 'input', target: 'draft-7', unrepresentable: 'any' } as const;
  return { title, ...z.toJSONSchema(schema, options) };
}
