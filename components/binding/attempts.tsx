import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import type { BindingReport } from '@/lib/resources/interfaces/read-binding';

type Attempt = BindingReport['attempts'][number];

export function DriverChain({ drivers }: { drivers: readonly string[] }): ReactNode {
  return (
    <span className="inline-flex flex-wrap items-center gap-0.5 font-mono text-xs">
      {drivers.map((driver, index) => (
        <Fragment key={index}>
          {index > 0 && <ChevronRight aria-label="then" className="size-3 text-faint" />}
          {driver}
        </Fragment>
      ))}
    </span>
  );
}

export function Attempts({ attempts }: { attempts: readonly Attempt[] }): ReactNode {
  return (
    <ol aria-label="Attempts" className="divide-y rounded-md border">
      {attempts.map((attempt, index) => (
        <li key={index} className="grid gap-x-4 gap-y-1 px-3 py-2 sm:grid-cols-[11rem_1fr]">
          <div className="leading-5">
            <DriverChain drivers={attempt.drivers} />
          </div>
          <div className="min-w-0 space-y-1">
            <Outcome {...attempt} />
          </div>
        </li>
      ))}
    </ol>
  );
}

function Outcome({ outcome, extension, objections }: Attempt): ReactNode {
  if (outcome === 'bound') return <Badge tone="ok">Bound</Badge>;
  const isDeclined = outcome === 'declined';
  return (
    <>
      {!isDeclined && <Badge tone="danger">Cannot enforce {extension}</Badge>}
      {objections.map(({ driver, reason, remedy }) => (
        <p key={driver} className={isDeclined ? 'text-muted' : undefined}>
          {isDeclined ? 'Declined' : <span className="font-mono text-xs">{driver}</span>}: {reason}.{' '}
          <span className="text-faint">{remedy}</span>
        </p>
      ))}
    </>
  );
}
