import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

import { AddressList } from '@/components/address-groups/address-list';
import { balancerHref } from '@/components/links/balancer-links';
import { ObjectLink } from '@/components/links/object-link';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { counted } from '@/components/ui/text';
import { groupBy } from '@/lib/policy/group-by';
import type { Named } from '@/lib/resources/clusters/schema';
import type { BalancerRow } from '@/lib/views/balancers';
import type { ClusterView } from '@/lib/views/clusters';

const STAGES = [
  'Clients',
  'Frontend group',
  'Load balancer',
  'Backend group',
  'Nodes and pods',
] as const;

interface PathPictureProps {
  cluster: ClusterView;
  balancers: readonly BalancerRow[];
  /** The groups that hold the backend rules. */
  targets: readonly Named[];
}

/**
 * A table, so that it also reads in order. Balancers that share a backend group meet in one box.
 * On a phone the boxes stand in one column: the balancers, then what they lead to.
 */
export function PathPicture({ cluster, balancers, targets }: PathPictureProps): ReactNode {
  const bundles = [...groupBy(balancers, ({ backend_groups }) => backend_groups.join()).values()];
  return (
    <div className="relative overflow-x-auto px-4 pt-2 pb-3">
      <table
        aria-label="Path of a request"
        className="w-full table-fixed max-sm:block sm:min-w-4xl"
      >
        <thead className="max-sm:hidden">
          <tr className="text-left text-xs text-faint">
            {STAGES.map((stage) => (
              <th key={stage} scope="col" className="h-7 font-medium first:w-44 last:w-[15%]">
                {stage}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="flex-col max-sm:flex">
          {bundles.flatMap((bundle, order) =>
            bundle.map((balancer, index) => (
              <tr key={balancer.id} className="max-sm:contents">
                <BalancerStages balancer={balancer} />
                {index === 0 && <BackendStage bundle={bundle} />}
                {index + order === 0 && (
                  <Stage name="Nodes and pods" rows={balancers.length}>
                    {targets.length > 0 ? <Groups groups={targets} /> : <p>No managed rules</p>}
                    <Note>{counted(cluster.nodes.length, 'node')} in the cluster</Note>
                  </Stage>
                )}
              </tr>
            )),
          )}
        </tbody>
      </table>
    </div>
  );
}

function BalancerStages({ balancer }: { balancer: BalancerRow }): ReactNode {
  const { id, cluster_id, name, type, addresses, listeners, sources, generated_frontend } =
    balancer;
  const isPublic = sources.some((source) => source.endsWith('/0'));
  return (
    <>
      <Stage name="Clients">
        {!generated_frontend && <Note>As your groups allow</Note>}
        {generated_frontend && sources.length === 0 && <Note>Nobody</Note>}
        <div>
          {isPublic ? (
            <Badge tone="public">Anywhere</Badge>
          ) : (
            <AddressList addresses={sources} limit={2} />
          )}
        </div>
      </Stage>
      <Stage name="Frontend group">
        <Groups groups={balancer.frontends} />
        <Note mono>{listeners.map(({ protocol, port }) => `${port}/${protocol}`).join(', ')}</Note>
      </Stage>
      <Stage name="Load balancer">
        <p className="flex items-center justify-between gap-2">
          <Link href={balancerHref(cluster_id, id)} className="link font-medium wrap-anywhere">
            {name}
          </Link>
          <Badge>{type.toUpperCase()}</Badge>
        </p>
        <Note mono>{addresses.join(', ')}</Note>
      </Stage>
    </>
  );
}

function BackendStage({ bundle }: { bundle: readonly [BalancerRow, ...BalancerRow[]] }): ReactNode {
  const [{ backends, backend_groups, frontend_groups, generated_frontend }] = bundle;
  const shared = { rows: bundle.length, owners: bundle.map(({ name }) => name).join(', ') };
  if (backends.length === 0) {
    return (
      <Stage name="Backend group" {...shared} look="border-dashed">
        <Note>None. The rules on the nodes are yours to write.</Note>
      </Stage>
    );
  }
  const isOwn = generated_frontend && backend_groups.join() === frontend_groups.join();
  return (
    <Stage name="Backend group" {...shared} look="border-exposure-group/35 bg-exposure-group/5">
      <Groups groups={backends} />
      <Note>{isOwn ? 'Its frontend group serves' : 'Shared'}</Note>
    </Stage>
  );
}

interface StageProps {
  name: (typeof STAGES)[number];
  rows?: number;
  /** Whose it is, for when the layout cannot show that. */
  owners?: string;
  look?: string;
  children: ReactNode;
}

const PLACE_IN_COLUMN: Partial<Record<StageProps['name'], string>> = {
  Clients: 'max-sm:mt-3',
  'Backend group': 'order-1 max-sm:mt-3',
  'Nodes and pods': 'order-2',
};

function Stage({ name, rows, owners, look = 'bg-sunken', children }: StageProps): ReactNode {
  return (
    // A cell's child can fill it only if the cell has a height, however small.
    <td rowSpan={rows} className={clsx('py-1 sm:h-px', PLACE_IN_COLUMN[name])}>
      <div className="flex h-full items-center">
        <div
          className={clsx(
            'flex h-full min-w-0 grow basis-0 flex-col justify-center rounded-md border px-3 py-2',
            look,
          )}
        >
          <p className="text-xs wrap-anywhere text-faint sm:hidden">
            {owners ? `${name} of ${owners}` : name}
          </p>
          {children}
        </div>
        {name !== STAGES.at(-1) && (
          <span
            aria-hidden
            className="flex w-6 shrink-0 items-center text-line-strong max-sm:hidden"
          >
            <span className="-mr-2.5 h-px grow bg-current" />
            <ChevronRight className="-mr-1" />
          </span>
        )}
      </div>
    </td>
  );
}

function Groups({ groups }: { groups: readonly Named[] }): ReactNode {
  return groups.map((group) => (
    <p key={group.id}>
      <ObjectLink kind="security_group" {...group} />
    </p>
  ));
}

function Note({ mono, children }: { mono?: boolean; children: ReactNode }): ReactNode {
  return (
    <p className={clsx('text-xs wrap-anywhere text-faint', mono && 'font-mono')}>{children}</p>
  );
}
