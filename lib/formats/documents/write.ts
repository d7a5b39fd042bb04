import { Document, isScalar, visit } from 'yaml';

const LONGEST_INLINE_LIST = 8;

/** Writes YAML that readers of version 1.1, such as kubectl and PyYAML, understand the same way. */
export function writeDocuments(values: readonly unknown[]): string {
  return values.map(writeDocument).join('---\n');
}

function writeDocument(value: unknown): string {
  const document = new Document(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.length <= LONGEST_INLINE_LIST && list.items.every(isScalar);
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
