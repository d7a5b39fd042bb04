import { isAlias, isMap, isNode, isScalar, isSeq } from 'yaml';

import { decodeText } from './decode';
import { DOCUMENT_LIMITS, type DocumentLimits } from './limits';
import { type ParsedDocument, parseYaml } from './parse';
import { syntaxError } from './problems';

export type FieldPath = readonly PropertyKey[];

/** One object of a manifest file, not yet checked against any kind. */
export interface SourceDocument {
  file: string;
  value: unknown;
  /** The line of a field, or of its nearest parent if the field is absent. */
  lineOf(path: FieldPath): number;
}

/**
 * Reads a YAML or JSON file, or throws a `ManifestError`. Empty documents are left out, and the
 * items of a list (`kind: List`, `kind: ServiceList`, or a bare array) become documents.
 */
export function readDocuments(
  file: string,
  content: Uint8Array | string,
  limits: DocumentLimits = DOCUMENT_LIMITS,
): SourceDocument[] {
  if (content.length > limits.bytes) {
    throw syntaxError(file, 1, `the limit is ${limits.bytes / 2 ** 20} MiB for one file`);
  }
  return parseYaml(file, decodeText(file, content), limits)
    .filter(({ value }) => value !== null)
    .flatMap((parsed) => unpack(file, parsed, parsed.value, []));
}

function unpack(
  file: string,
  parsed: ParsedDocument,
  value: unknown,
  root: FieldPath,
): SourceDocument[] {
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => unpack(file, parsed, item, [...root, index]));
  }
  if (isList(value)) return unpack(file, parsed, value.items, [...root, 'items']);
  return [{ file, value, lineOf: (path) => parsed.lineAt(offsetOf(parsed, [...root, ...path])) }];
}

function isList(value: unknown): value is { items: unknown[] } {
  const { kind, items } = Object(value) as Record<string, unknown>;
  return typeof kind === 'string' && kind.endsWith('List') && Array.isArray(items);
}

function offsetOf({ tree }: ParsedDocument, path: FieldPath): number {
  let node: unknown = tree.contents;
  let offset = tree.contents?.range[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(tree);
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && key.value === step)
      : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}
