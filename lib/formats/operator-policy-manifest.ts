import { z } from 'zod';

import type { Action, RuleFields } from '@/lib/policy/rule';

import { checkDocument, type FieldPath, ManifestError, type SourceDocument } from './documents';
import { refuseAt } from './policy-manifests/read';
import { API_VERSION, rule, text } from './policy-manifests/schema';
import { readRuleEntry } from './policy-manifests/values';
import { type LabelledRule, pairRules, writeRule } from './policy-manifests/write';

export const OPERATOR_POLICY_KIND = 'OperatorPolicy';

const orderedRule = z.strictObject({
  action: z
    .enum(['allow', 'deny', 'pass'])
    .describe('allow and deny are final; pass leaves it to the security groups'),
  ...rule.shape,
});

export const operatorPolicyManifest = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal(OPERATOR_POLICY_KIND),
  metadata: z.strictObject({
    name: text.trim().min(1, 'must not be empty'),
    description: text.default(''),
  }),
  spec: z.strictObject({
    priority: z
      .int()
      .min(0, 'must not be negative')
      .describe('The lowest is tried first. No two policies may have the same'),
    project: text.describe("The name or id of the project that it binds, or '*' for all"),
    securityGroup: text
      .min(1, 'must not be empty')
      .optional()
      .describe('Binds only the members of groups with this name'),
    ingress: z.array(orderedRule).default([]).describe('In the order in which they are tried'),
    egress: z.array(orderedRule).default([]).describe('In the order in which they are tried'),
  }),
});

type Manifest = z.output<typeof operatorPolicyManifest>;

export type WrittenPolicy = z.input<typeof operatorPolicyManifest>;

/** Its ids hold references, as they were written. */
export interface DeclaredOperatorRule extends RuleFields, LabelledRule {
  path: FieldPath;
  action: Action;
}

export interface DeclaredPolicy extends Pick<Manifest, 'metadata' | 'spec'> {
  source: SourceDocument;
  /** Spelt out, in order. One whose time has passed counts as absent, so an old file still applies. */
  rules: DeclaredOperatorRule[];
}

export function isOperatorPolicyKind(kind: unknown): boolean {
  return kind === OPERATOR_POLICY_KIND;
}

/** Throws a `ManifestError`. */
export function readOperatorPolicy(source: SourceDocument, mostRules: number): DeclaredPolicy {
  const checked = checkDocument(operatorPolicyManifest, source);
  if (!checked.ok) throw new ManifestError(checked.problems);
  const { metadata, spec } = checked.value;
  const rules: DeclaredOperatorRule[] = [];
  let count = 0;
  for (const direction of ['ingress', 'egress'] as const) {
    for (const [index, entry] of spec[direction].entries()) {
      const { action, description, tags, expiresAt } = entry;
      const path = ['spec', direction, index];
      const expires_at = expiresAt === undefined ? null : new Date(expiresAt);
      const refuse = (below: FieldPath, message: string): never =>
        refuseAt(source, [...path, ...below], message);
      for (const fields of readRuleEntry(entry, direction, refuse)) {
        if (++count > mostRules) refuse([], `the limit is ${mostRules} operator rules in all`);
        if (expires_at && expires_at.getTime() <= Date.now()) continue;
        rules.push({ path, action, description, tags, expires_at, ...fields });
      }
    }
  }
  return { source, metadata, spec, rules };
}

/** Of one direction. Only neighbours are joined, an IPv4 rule and its IPv6 twin, so reading them gives the same order. */
export function writeOrderedRules(
  rules: readonly (LabelledRule & { action: Action })[],
): z.input<typeof orderedRule>[] {
  const written: z.input<typeof orderedRule>[] = [];
  for (let at = 0; at < rules.length; at++) {
    const [first, next] = rules.slice(at, at + 2) as [(typeof rules)[0], (typeof rules)[0]?];
    const isTwin =
      first.ethertype === 'IPv4' &&
      next?.ethertype === 'IPv6' &&
      first.action === next.action &&
      pairRules([first, next]).length === 1;
    const entries = pairRules(isTwin ? [first, next] : [first]).map(writeRule);
    written.push(...entries.map((entry) => ({ action: first.action, ...entry })));
    if (isTwin) at++;
  }
  return written;
}
