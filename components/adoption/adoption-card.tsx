import type { ReactNode } from 'react';

import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Property, PropertyList } from '@/components/ui/property-list';
import { counted } from '@/components/ui/text';
import { CONDITION_SENTENCES } from '@/lib/resources/adoption/condition';
import type { InterfaceAdoption } from '@/lib/views/adoption';

import { ADOPTED_HREF, ConditionBadge, Entries, ForeignAcls, placeOf } from './parts';

export function AdoptionCard({
  condition,
  foreignAclCount,
  details,
}: InterfaceAdoption): ReactNode {
  const actions = (
    <>
      <ConditionBadge condition={condition} />
      {details && (
        <ButtonLink
          variant="ghost"
          size="sm"
          href={`${ADOPTED_HREF}&q=${encodeURIComponent(details.name)}`}
        >
          Manage <span className="sr-only">the adoption</span>
        </ButtonLink>
      )}
    </>
  );
  return (
    <Card title="Adopted port" actions={actions}>
      <div className="space-y-3">
        <p className="text-muted">
          Someone else made this port, and Portcullis only filters it. Changing its addresses or
          releasing it takes an operator.
        </p>
        {condition !== 'intact' && <Notice tone="warn">{CONDITION_SENTENCES[condition]}</Notice>}
        {details && (
          <PropertyList>
            <Property label="Port">
              {details.name} of {placeOf(details)}
            </Property>
            {details.port && !details.host && (
              <Property label="Owner's port security">
                <Entries entries={details.port.port_security} />
              </Property>
            )}
          </PropertyList>
        )}
        {foreignAclCount > 0 && (
          <Notice
            tone="warn"
            title={`The maps leave out ${counted(foreignAclCount, 'foreign ACL')}`}
          >
            {details?.port ? (
              <ForeignAcls acls={details.port.foreign_acls} />
            ) : (
              'What passes may differ from what they show. An operator can see why.'
            )}
          </Notice>
        )}
      </div>
    </Card>
  );
}
