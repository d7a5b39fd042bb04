'use client';

import { Biohazard } from 'lucide-react';
import type { ReactNode } from 'react';

import { AddressList } from '@/components/address-groups/address-list';
import { ConfirmAction } from '@/components/form/confirm-action';
import { useLiveStatus } from '@/components/status/live-status';
import { isOnItsWay } from '@/components/status/saved-toast';
import { PanelButton } from '@/components/ui/button';
import { RelativeTime } from '@/components/ui/relative-time';
import type { Target } from '@/lib/model/context';
import type { ShownQuarantine } from '@/lib/model/schemas/quarantine';
import { liftQuarantineAction } from '@/lib/panel/actions/quarantine';
import type { Watched } from '@/lib/panel/result';

interface Switches {
  own: Watched;
  /** The groups and policies whose rules trusted its addresses. */
  trusting: readonly Watched[];
  /** There are more of those, which the viewer may not see. */
  hasHidden: boolean;
}

interface QuarantineBannerProps extends Switches {
  target: Target;
  quarantine: ShownQuarantine;
  denial: string | undefined;
}

export function QuarantineBanner(props: QuarantineBannerProps): ReactNode {
  const { target, quarantine, denial, ...switches } = props;
  const { reason, since, allow } = quarantine;
  return (
    <section
      aria-label="Quarantine"
      className="flex gap-2.5 rounded-lg border border-danger/25 bg-danger/6 px-4 py-3"
    >
      <Biohazard className="mt-[3px] text-danger" />
      <div className="flex min-w-0 grow flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div className="min-w-0 grow basis-72 space-y-1 wrap-anywhere">
          <p className="font-medium">
            Quarantined <RelativeTime date={since} />: <bdi>{reason}</bdi>
          </p>
          <p className="text-muted">
            {allow.length === 0 ? (
              'It may neither send nor receive.'
            ) : (
              <>
                It may call nobody, and only <AddressList addresses={allow} limit={Infinity} /> may
                connect to it.
              </>
            )}{' '}
            Only an operator can change or delete it.
          </p>
          <p role="status" className="text-muted">
            <Confirmation {...switches} />
          </p>
        </div>
        <div className="flex gap-2">
          <PanelButton panel="quarantine" size="sm" disabledReason={denial}>
            Change <span className="sr-only">quarantine</span>
          </PanelButton>
          <ConfirmAction
            button={{ size: 'sm', disabledReason: denial }}
            title="Lift the quarantine?"
            description="Its rules apply again, and its addresses return to its groups."
            confirmLabel="Lift quarantine"
            danger={false}
            action={(context) => liftQuarantineAction(target, context)}
            previewed
            success="Quarantine lifted"
          >
            Lift…
          </ConfirmAction>
        </div>
      </div>
    </section>
  );
}

function Confirmation({ own, ...others }: Switches): ReactNode {
  const status = useLiveStatus(own.subject, own.status);
  if (status?.state === 'enforced' && !isOnItsWay(status)) return <Trusting {...others} />;
  return (
    <>
      <span className="font-medium text-ink">Its switch has not confirmed it.</span>{' '}
      {status?.reason ?? 'The server is not reporting on it.'}
    </>
  );
}

function Trusting({ trusting, hasHidden }: Omit<Switches, 'own'>): ReactNode {
  const [first, ...rest] = trusting;
  if (first) return <Awaited watched={first} trusting={rest} hasHidden={hasHidden} />;
  return hasHidden
    ? "Its switch and those of this project's groups have confirmed it. Other projects' are not shown."
    : 'Every switch has confirmed it.';
}

function Awaited({ watched, ...rest }: Omit<Switches, 'own'> & { watched: Watched }): ReactNode {
  const status = useLiveStatus(watched.subject, watched.status);
  if (!isOnItsWay(status)) return <Trusting {...rest} />;
  return (
    <>
      <span className="font-medium text-ink">
        Its switch has confirmed it, but not every switch that trusted its addresses.
      </span>{' '}
      {status?.reason}
    </>
  );
}
