import type { SourceDocument } from '@/lib/formats/documents/read';
import type { Write } from '@/lib/model/context';
import type { Applied, ApplyOptions } from '@/lib/model/schemas/manifests';

/** One kind of manifest. It checks its own permission, and throws a `ManifestError` for faults in a file. */
export interface ManifestKind {
  name: string;
  /** It runs with `prune` even when the files hold nothing of its kind. */
  prunes?: true;
  matches(kind: unknown): boolean;
  apply(
    write: Write,
    documents: readonly SourceDocument[],
    options: ApplyOptions,
  ): Promise<Applied[]>;
}
