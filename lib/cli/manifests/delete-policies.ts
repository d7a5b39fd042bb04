import type { SourceDocument } from '@/lib/formats/documents';
import { readOperatorPolicy } from '@/lib/formats/operator-policy-manifest';

import { type CloudOptions, signIn } from '../client';

export function isOperatorPolicyWord(word: string): boolean {
  return /^operator-?polic(y|ies)$/i.test(word);
}

export function policyNamesIn(documents: readonly SourceDocument[]): string[] {
  return documents.map((document) => readOperatorPolicy(document, Infinity).metadata.name);
}

/** All or none. */
export async function deletePolicies(
  names: readonly string[],
  options: CloudOptions & { local?: boolean },
): Promise<void> {
  if (options.local) throw new Error('Operator policies are kept by a server. Leave out --local.');
  const query = new URLSearchParams(names.map((name) => ['name', name]));
  await (await signIn(options)).request('DELETE', `/api/v1/operator-policies?${query}`);
}
