import { z } from 'zod';

import {
  checkDocument,
  ManifestError,
  type Problem,
  type SourceDocument,
  writeDocuments,
} from '../documents';
import { findPinConflict } from './pins';
import { type PortSecuritySpec, portSecuritySpecSchema } from './spec';

export const API_VERSION = 'pivirt.hu/v1';
export const KIND = 'PortSecurity';

export interface PortSecurity {
  apiVersion: typeof API_VERSION;
  kind: typeof KIND;
  metadata: { name: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  spec: PortSecuritySpec;
}

/** Whether a word, in a manifest or on the command line, names this kind. */
export function isPortSecurityKind(word: unknown): boolean {
  return typeof word === 'string' && /^portsec(urity|urities)?$/i.test(word);
}

const header = z.object({
  apiVersion: z.literal(API_VERSION),
  kind: z.preprocess((word) => (isPortSecurityKind(word) ? KIND : word), z.literal(KIND)),
});

const notes = z.record(z.string(), z.string()).optional();

export const portSecuritySchema: z.ZodType<PortSecurity> = z
  .strictObject({
    ...header.shape,
    metadata: z.strictObject({
      name: z
        .string()
        .regex(/^[a-z\d][\w.-]*$/i, 'must be letters, digits, "_", "." and "-", as in web-01-nic0')
        .max(253, 'must have at most 253 characters'),
      labels: notes,
      annotations: notes,
    }),
    spec: portSecuritySpecSchema,
    // What `get -o yaml` prints can be applied again.
    status: z.unknown().optional(),
  })
  .transform(({ apiVersion, kind, metadata, spec }) => ({ apiVersion, kind, metadata, spec }));

/** Gives one object for each document, in order, or throws a `ManifestError` with every fault. */
export function readPortSecurities(documents: readonly SourceDocument[]): PortSecurity[] {
  const objects = new Map<string, PortSecurity>();
  const problems: Problem[] = [];
  for (const document of documents) {
    const refuse = (path: string[], message: string): void => {
      const line = document.lineOf(path);
      problems.push({ file: document.file, line, field: path.join('.'), message });
    };
    // Another kind's fields would only bury the one fault that matters.
    const known = checkDocument(header, document);
    const checked = known.ok ? checkDocument(portSecuritySchema, document) : known;
    if (!checked.ok) {
      problems.push(...checked.problems);
      continue;
    }
    const { name } = checked.value.metadata;
    const conflict = findPinConflict(checked.value, objects.values());
    if (objects.has(name)) refuse(['metadata', 'name'], `${name} is given twice`);
    else if (conflict) refuse(['spec', conflict.field], conflict.message);
    else objects.set(name, checked.value);
  }
  if (problems.length > 0) throw new ManifestError(problems);
  return [...objects.values()];
}

/** Leaves out the lists that are empty, which is their default. */
export function writePortSecurities(objects: readonly PortSecurity[]): string {
  const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;
  return writeDocuments(
    objects.map((object) => ({
      ...object,
      spec: Object.fromEntries(Object.entries(object.spec).filter(([, at]) => !isEmptyList(at))),
    })),
  );
}
