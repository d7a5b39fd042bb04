import { PRIORITY } from '@/lib/compile/ovn/acl';
import type { Sighting } from '@/lib/model/foreign-ports';
import type { Subject } from '@/lib/model/subject';
import { CONDITION_SENTENCES, failureOf } from '@/lib/resources/adoption/condition';

import type { Finding } from '../../types';
import type { OperatorRows } from '../operator-rows';
import type { Survey } from '../progress';
import { findingOf, type Situation } from '../status';
import type { AdoptedPorts } from './adopted-ports';

/** A finding that also weighs what owners have done to the adopted ports among those affected. */
export function findingWithAdopted(
  subject: Subject,
  survey: Survey,
  situation: Situation,
  ports: AdoptedPorts,
  operatorRows: Pick<OperatorRows, 'binds'>,
): Finding {
  // In monitor mode the owner's ACLs are meant to decide, below the operator's rules.
  const sightings = ports.adoptedAmong(survey.interfaces).map((id): Sighting => ({
    ...ports.sighting(id),
    ...(ports.isMonitored(id) && { port: undefined }),
  }));
  const isOwn = subject.kind === 'interface';
  const failures = sightings.map((each) => failureOf(each.condition, isOwn) ?? rivalOf(each));
  const aboveOperators = ports
    .adoptedAmong(survey.interfaces)
    .filter((id) => operatorRows.binds(id))
    .map((id) => rivalOf(ports.sighting(id), PRIORITY.lastOperatorRule));
  const failure = survey.failure ?? [...failures, ...aboveOperators].find(Boolean);
  const finding = findingOf({ ...survey, failure }, situation);
  if (finding.status.state !== 'enforced') return finding;

  const overruled = sightings.find(({ port }) => port?.acls().length)?.port?.acls()[0];
  if (overruled) {
    const reason = `Every chassis has confirmed these rules, but they may overrule ACL ${overruled.id}, which Portcullis did not write.`;
    return { ...finding, status: { ...finding.status, state: 'applied', reason } };
  }
  if (!isOwn || sightings[0]?.condition !== 'recreated') return finding;
  const reason = `${finding.status.reason} ${CONDITION_SENTENCES.recreated}`;
  return { ...finding, status: { ...finding.status, reason } };
}

function rivalOf({ port }: Sighting, fromPriority = 0): string | undefined {
  const rival = port?.acls().find((acl) => acl.overrides_ours && acl.priority >= fromPriority);
  return (
    rival &&
    `ACL ${rival.id}, which Portcullis did not write, applies to an adopted port and may overrule these rules.`
  );
}
