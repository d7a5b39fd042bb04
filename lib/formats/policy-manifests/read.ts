import { z } from 'zod';

import type { PortRange } from '@/lib/policy/port-set';
import type { RuleFields } from '@/lib/policy/rule';

import {
  checkDocument,
  type FieldPath,
  ManifestError,
  type Problem,
  type SourceDocument,
} from '../documents';
import {
  isPolicyKind,
  type Metadata,
  NAMED_KIND_LIST,
  NAMED_KINDS,
  type NamedKind,
  POLICY_SCHEMAS,
} from './schema';
import { readAddressList, readPortList, readRuleEntry, type Refuse } from './values';

/** Its ids hold references, as they were written. */
export interface DeclaredRule extends RuleFields {
  path: FieldPath;
  description: string;
  tags: string[];
  expires_at: Date | null;
}

interface Named {
  source: SourceDocument;
  metadata: Metadata;
}

export type DeclaredObject = Named &
  (
    | { kind: 'PortGroup'; ports: PortRange[] }
    | { kind: 'AddressGroup'; addresses: string[] }
    | { kind: 'SecurityGroup'; stateful: boolean; rules: DeclaredRule[] }
  );

export interface DeclaredShare {
  kind: 'Share';
  source: SourceDocument;
  of: NamedKind;
  reference: string;
  project: string;
}

export type Declared = DeclaredObject | DeclaredShare;

export function refuseAt(source: SourceDocument, path: FieldPath, message: string): never {
  const [line, field] = [source.lineOf(path), z.core.toDotPath(path)];
  throw new ManifestError([{ file: source.file, line, field, message }]);
}

/**
 * Gives one object for each document, or throws a `ManifestError` with the faults of them all.
 * `onRule` hears of each rule as it is spelt out, and may throw to end the reading.
 */
export function readPolicyManifests(
  documents: readonly SourceDocument[],
  mostRules: number,
  onRule?: (expiry: Date | null) => void,
): Declared[] {
  const problems: Problem[] = [];
  let rules = 0;
  const declared = documents.flatMap((source) => {
    const countRule = (expiry: Date | null): void => {
      onRule?.(expiry);
      if (++rules > mostRules) refuseAt(source, [], `the limit is ${mostRules} rules in one apply`);
    };
    try {
      return readManifest(source, countRule);
    } catch (error) {
      if (!(error instanceof ManifestError)) throw error;
      problems.push(...error.problems);
      return [];
    }
  });
  if (problems.length > 0) throw new ManifestError(problems);
  return declared;
}

/** Counts no further than it must. Faults are left for `readPolicyManifests` to report. */
export function holdsMoreRules(documents: readonly SourceDocument[], count: number): boolean {
  let rules = 0;
  return documents.some((source) => {
    try {
      readManifest(source, () => void (++rules > count && refuseAt(source, [], 'has enough')));
    } catch (error) {
      if (!(error instanceof ManifestError)) throw error;
    }
    return rules > count;
  });
}

function readManifest(source: SourceDocument, countRule: (expiry: Date | null) => void): Declared {
  const { kind } = Object(source.value) as { kind?: unknown };
  if (!isPolicyKind(kind)) refuseAt(source, ['kind'], 'is not a kind of policy');
  const checked = checkDocument(POLICY_SCHEMAS[kind], source);
  if (!checked.ok) throw new ManifestError(checked.problems);
  const manifest = checked.value;
  const below =
    (root: FieldPath): Refuse =>
    (path, message) =>
      refuseAt(source, [...root, ...path], message);

  if (manifest.kind === 'Share') {
    const { spec } = manifest;
    const [shared, ...others] = NAMED_KIND_LIST.flatMap((of) => {
      const reference = spec[NAMED_KINDS[of].field];
      return reference ? { of, reference } : [];
    });
    if (!shared || others.length > 0) {
      refuseAt(source, ['spec'], 'needs one of portGroup, addressGroup and securityGroup');
    }
    return { kind: 'Share', source, ...shared, project: spec.project };
  }
  const named = { source, metadata: manifest.metadata };
  if (manifest.kind === 'PortGroup') {
    const ports = readPortList(manifest.spec.ports, below(['spec']));
    return { kind: manifest.kind, ...named, ports };
  }
  if (manifest.kind === 'AddressGroup') {
    const addresses = readAddressList(manifest.spec.addresses, below(['spec']));
    return { kind: manifest.kind, ...named, addresses };
  }

  const rules: DeclaredRule[] = [];
  for (const direction of ['ingress', 'egress'] as const) {
    for (const [index, entry] of manifest.spec[direction].entries()) {
      const { description, tags, expiresAt } = entry;
      const path = ['spec', direction, index];
      const expires_at = expiresAt === undefined ? null : new Date(expiresAt);
      for (const fields of readRuleEntry(entry, direction, below(path))) {
        countRule(expires_at);
        rules.push({ path, description, tags, expires_at, ...fields });
      }
    }
  }
  return { kind: manifest.kind, ...named, stateful: manifest.spec.stateful, rules };
}
