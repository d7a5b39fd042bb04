import { createHash } from 'node:crypto';

import { type Actor, isOperator } from '@/lib/auth/permissions';
import { ServiceError } from '@/lib/model/errors';
import type { Breach, FullImpact, Impact, Warning } from '@/lib/model/schemas/impact';

const SERVICES_NAMED = 4;
const PORTS_NAMED = 4;

/** What the user agreed to when they pressed Save. */
export interface Review {
  /** Of the preview that they saw. */
  token: string;
  /** They accepted its warnings. */
  confirmed: boolean;
}

/** Narrows an impact to what the actor may know: of other projects, only counts. */
export function impactFor(actor: Pick<Actor, 'role' | 'projectId'>, full: FullImpact): Impact {
  const isSeen = (projectId: string): boolean => isOperator(actor) || projectId === actor.projectId;
  const cases = (isOperator(actor) && full.exactCases) || full.cases;
  const seen = cases.filter(({ project }) => isSeen(project.id));
  const hidden = cases.filter(({ project }) => !isSeen(project.id));
  const { projects, interfaces, sensitive } =
    !isOperator(actor) && full.elsewhere?.writerProjectId === actor.projectId
      ? full.elsewhere
      : summaryOf(hidden);

  const impact = {
    effective: interfaces > 0 || seen.some(isFelt),
    cases: seen.map(({ sensitive, adopted, digest, isOverridden, ...shown }) =>
      adopted && !isOperator(actor) ? { ...shown, effects: adopted.unlisted } : shown,
    ),
    elsewhere: { projects, interfaces },
    warnings: [
      ...breachMessages(actor, full.breaches ?? []).map((message): Warning => ({
        kind: 'guardrail',
        message,
      })),
      ...(isOperator(actor) ? [...adoptionWarnings(full), ...(full.operatorWarnings ?? [])] : []),
      ...sensitiveWarning(summaryOf(seen).sensitive, ''),
      ...sensitiveWarning(sensitive, ' in other projects'),
      ...full.emptied.map(({ name, project_id }): Warning => {
        const group = isSeen(project_id) && name ? `port group ${name}` : 'a port group';
        const message = `This empties ${group}, so the rules that use it will match nothing.`;
        return { kind: 'empties_port_group', message };
      }),
    ],
  };
  // The digest of an adopted port's effects would tell of its owner's ACLs.
  const digests = seen.map(
    ({ more_effects, adopted, digest }) =>
      more_effects && (adopted && !isOperator(actor) ? '' : digest),
  );
  return { ...impact, token: tokenOf(impact, digests) };
}

function isFelt({ interface_count, isOverridden }: FullImpact['cases'][number]): boolean {
  return interface_count > 0 && !isOverridden;
}

function summaryOf(cases: FullImpact['cases']): Impact['elsewhere'] & { sensitive: string[] } {
  const felt = cases.filter(isFelt);
  return {
    projects: new Set(felt.map(({ project }) => project.id)).size,
    interfaces: felt.reduce((count, each) => count + each.interface_count, 0),
    sensitive: [...new Set(cases.flatMap(({ sensitive }) => sensitive))],
  };
}

export function breachMessages(
  actor: Pick<Actor, 'role' | 'projectId'>,
  breaches: readonly Breach[],
): string[] {
  const messages = breaches.map(({ project_id, message, messageElsewhere }) =>
    isOperator(actor) || project_id === actor.projectId ? message : messageElsewhere,
  );
  return [...new Set(messages)].sort();
}

/** Refuses a write whose impact is not the one that was previewed, or was not confirmed. */
export function requireReviewed(impact: Impact, review: Review): void {
  if (review.token !== impact.token) {
    const message = 'Something changed since the preview. Nothing was saved: check the new one.';
    throw new ServiceError('ImpactChanged', message);
  }
  if (impact.warnings.length > 0 && !review.confirmed) {
    const warnings = impact.warnings.map(({ message }) => message).join(' ');
    throw new ServiceError('ConfirmationRequired', `${warnings} Confirm that you mean it.`);
  }
}

/** The API asks about nothing else, since Neutron's clients could not answer. They never adopt. */
export function refuseUnreviewed(actor: Actor, full: FullImpact): void {
  const warnings = adoptionWarnings(full).map(({ message }) => message);
  if (warnings.length === 0) return;
  const remedy = `Nothing was adopted. See what it does with ?dry_run=true, then send "confirm": "${impactFor(actor, full).token}" in the body.`;
  throw new ServiceError('ConfirmationRequired', [...warnings, remedy].join(' '));
}

function adoptionWarnings({ cases, hazards = [] }: FullImpact): Warning[] {
  const portsWhere = (flag: 'overrules' | 'isUnknown'): string => {
    const flagged = cases.filter(({ adopted }) => adopted?.[flag]);
    const names = flagged.flatMap(({ interfaces }) => interfaces.map(({ name }) => name)).sort();
    const listed = names.slice(0, PORTS_NAMED);
    const rest = flagged.reduce((count, each) => count + each.interface_count, -listed.length);
    return new Intl.ListFormat('en').format(rest > 0 ? [...listed, `${rest} more`] : listed);
  };
  const [opened, unknown] = [portsWhere('overrules'), portsWhere('isUnknown')];
  const warn = (kind: Warning['kind'], message: string): Warning => ({ kind, message });
  return [
    ...(opened
      ? [warn('overrules_owner', `This opens traffic that the owner keeps shut on ${opened}.`)]
      : []),
    ...(unknown
      ? [
          warn(
            'unknown_effect',
            `What this opens and closes on ${unknown} cannot be worked out from the owner's rules.`,
          ),
        ]
      : []),
    ...hazards.map((hazard) => warn('unknown_effect', hazard)),
  ];
}

function sensitiveWarning(services: readonly string[], where: string): Warning[] {
  if (services.length === 0) return [];
  const rest = services.length - SERVICES_NAMED;
  const listed = [
    ...services.slice(0, SERVICES_NAMED),
    ...(rest > 0 ? [`${rest} more sensitive ports`] : []),
  ];
  const message = `This opens ${new Intl.ListFormat('en').format(listed)} to the internet${where}.`;
  return [{ kind: 'sensitive_port', message }];
}

/** Leaves out ids, since an object that the write creates gets a new one at each attempt. */
function tokenOf(
  { cases, elsewhere, warnings }: Omit<Impact, 'token'>,
  digests: readonly (string | undefined)[],
): string {
  const told = cases.map(({ project, interface_count, interfaces, effects, notes }, index) =>
    JSON.stringify([
      project.name,
      interface_count,
      interfaces.map(({ name }) => name),
      effects.map(({ text }) => text),
      notes,
      digests[index],
    ]),
  );
  const digest = createHash('sha256').update(JSON.stringify([told.sort(), elsewhere, warnings]));
  return digest.digest('base64url').slice(0, 22);
}
