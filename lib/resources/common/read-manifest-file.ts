import { DOCUMENT_LIMITS, readDocuments, type SourceDocument } from '@/lib/formats/documents';
import type { Limits } from '@/lib/model/limits';

/** Reads a file from a request, within this server's limits. Throws a `ManifestError`. */
export function readManifestFile(
  { name, content }: { name: string; content: string },
  { jsonDepth, yamlAliases }: Limits,
): SourceDocument[] {
  return readDocuments(name, content, {
    ...DOCUMENT_LIMITS,
    nesting: jsonDepth,
    aliases: yamlAliases,
  });
}
