import { ManifestError, type Problem, type SourceDocument } from '@/lib/formats/documents';
import { GUARDRAIL_KIND } from '@/lib/formats/guardrail-manifest';
import { isOperatorPolicyKind, OPERATOR_POLICY_KIND } from '@/lib/formats/operator-policy-manifest';
import { isPolicyKind, POLICY_SCHEMAS } from '@/lib/formats/policy-manifests/schema';
import { isPortSecurityKind, KIND } from '@/lib/formats/port-security';
import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { type Applied, applyInput } from '@/lib/model/schemas/manifests';
import { checkLimit, validate } from '@/lib/model/validate';
import { readManifestFile } from '@/lib/resources/common/read-manifest-file';
import { applyPortSecurities } from '@/lib/resources/port-security/write';

import { applyPolicy } from '../declarative/apply';
import { applyGuardrails } from './guardrails';
import type { ManifestKind } from './kind';

const POLICY_KINDS = [...Object.keys(POLICY_SCHEMAS), OPERATOR_POLICY_KIND].join(' or ');

/** Applied in this order, so a kind may refer to those before it. */
const KINDS: readonly ManifestKind[] = [
  {
    name: POLICY_KINDS,
    prunes: true,
    matches: (kind) => isPolicyKind(kind) || isOperatorPolicyKind(kind),
    apply: applyPolicy,
  },
  { name: KIND, matches: isPortSecurityKind, apply: applyPortSecurities },
  {
    name: GUARDRAIL_KIND,
    prunes: true,
    matches: (kind) => kind === GUARDRAIL_KIND,
    apply: applyGuardrails,
  },
];

/** Applies every document of every file, or none. */
export async function applyManifests(write: Write, input: unknown): Promise<Applied[]> {
  authorize(write, 'policy:write');
  const { files, ...options } = validate(applyInput, input);
  if (options.prune && !options.set) {
    throw fieldError('InvalidInput', 'set', 'Pruning needs the name of a set, as in --set edge.');
  }
  try {
    const documents = files.flatMap((file) => readManifestFile(file, write.limits));
    if (documents.length === 0)
      throw fieldError('InvalidInput', 'files', 'There is no object to apply.');
    checkLimit('files', documents.length, write.limits.bulkItems, 'objects in one call');
    const strangers = documents.filter((document) => !kindOf(document));
    if (strangers.length > 0) throw new ManifestError(strangers.map(unknownKind));

    const applied: Applied[] = [];
    for (const kind of KINDS) {
      const own = documents.filter((document) => kindOf(document) === kind);
      if (own.length === 0 && !(options.prune && kind.prunes)) continue;
      applied.push(...(await kind.apply(write, own, options)));
    }
    return applied;
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    const fields = error.problems.map(({ field, message }) => ({ field, message }));
    throw new ServiceError('InvalidInput', error.message, { fields });
  }
}

function kindOf({ value }: SourceDocument): ManifestKind | undefined {
  return KINDS.find(({ matches }) => matches(Object(value).kind));
}

function unknownKind({ file, lineOf }: SourceDocument): Problem {
  const message = `must be ${KINDS.map(({ name }) => name).join(' or ')}`;
  return { file, line: lineOf(['kind']), field: 'kind', message };
}
