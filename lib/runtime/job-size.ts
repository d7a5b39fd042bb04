import type { Actor } from '@/lib/auth/permissions';
import { ManifestError } from '@/lib/formats/documents';
import { ImportError } from '@/lib/formats/import/plan';
import { readImport } from '@/lib/formats/import/read';
import { holdsMoreRules } from '@/lib/formats/policy-manifests/read';
import type { Target } from '@/lib/model/context';
import type { Limits } from '@/lib/model/limits';
import { applyInput } from '@/lib/model/schemas/manifests';
import { getAddressGroup } from '@/lib/resources/address-groups/read';
import { readManifestFile } from '@/lib/resources/common/read-manifest-file';
import type { OnProgress } from '@/lib/transfer/import/run';
import type { ImportOptions } from '@/lib/transfer/import/schema';
import type { Store } from '@/lib/write/types';

export interface JobContext {
  store: Store;
  actor: Actor;
  limits: Limits;
  onProgress?: OnProgress;
}

// Below these, a job's longest stretch is far shorter than starting a thread for it.
const SMALL_BYTES = 32 * 1024;
/** Counted apart from the bytes, since a few lines of lists can spell out thousands of rules. */
const SMALL_RULES = 2000;
/** Of an address group's entries, those that must be parsed. */
const SMALL_ENTRIES = 2000;
/** A file is compared with all that its project holds. This is the default quota. */
const SMALL_PROJECT_RULES = 10_000;

export function isLargeText(input: unknown): boolean {
  return JSON.stringify(input).length > SMALL_BYTES;
}

export function isLargeFile(content: Uint8Array): boolean {
  return content.length > SMALL_BYTES;
}

export async function isLargeImport(
  context: JobContext,
  { content, options }: { content: Uint8Array; options: ImportOptions },
): Promise<boolean> {
  if (isLargeFile(content)) return true;
  try {
    readImport(content, { ...context.limits, importRules: SMALL_RULES }, options);
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    return error.reason === 'limit';
  }
  return isLargeProject(context);
}

export async function isLargeApply(context: JobContext, input: unknown): Promise<boolean> {
  if (isLargeText(input)) return true;
  const { files = [] } = applyInput.safeParse(input).data ?? {};
  try {
    const documents = files.flatMap((file) => readManifestFile(file, context.limits));
    if (holdsMoreRules(documents, SMALL_RULES)) return true;
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    return false;
  }
  return isLargeProject(context);
}

/** A feed's usual update changes a few entries, which costs far less than starting a thread. */
export async function isLargeReplacement(
  { store, actor }: JobContext,
  { target, input }: { target: Target; input: unknown; isPreview: boolean },
): Promise<boolean> {
  const { addresses } = Object(input) as { addresses?: unknown };
  if (!Array.isArray(addresses) || addresses.length <= SMALL_ENTRIES) return false;
  const group = await store.read(actor, (read) => getAddressGroup(read, target.id));
  const stored = new Set<unknown>(group.addresses);
  return addresses.filter((entry) => !stored.has(entry)).length > SMALL_ENTRIES;
}

function isLargeProject({ store, actor }: JobContext): Promise<boolean> {
  return store.read(actor, async ({ db }) => {
    const where = { project_id: actor.projectId };
    return (await db.rule.count({ where, take: SMALL_PROJECT_RULES + 1 })) > SMALL_PROJECT_RULES;
  });
}
