// A member of an ingress group that states no sources has those of the others, and so can lose them.
import { ALB_ANNOTATIONS as ALB } from './annotation-names';
import { listOf } from './annotations';
import { clientsOf, type Known } from './class-params';
import { refuse } from './fault';
import { listenersOf } from './ingress';
import { type Ingress, keyOf, placeIn } from './kinds';

const EVERYONE = '0.0.0.0/0';

/** `former` is a member as it was stored, and `members` are those that its group has now. */
export function refuseLostSources(
  { before, after }: { before: Known; after: Known },
  former: Ingress,
  members: readonly Ingress[],
): void {
  if (!statesSources(before, former) || members.some(hasOwnGroups)) return;
  if (!hasOwnGroups(former) && clientsOf(before, former).cidrs?.value.includes(EVERYONE)) return;
  const isFormer = (each: Ingress): boolean => keyOf(each) === keyOf(former);
  // Own groups stood for the whole balancer, and sources only for their member's ports.
  const hadEveryPort = hasOwnGroups(former) && !members.some(isFormer);
  const ports = hadEveryPort
    ? members.flatMap((each) => portsOf(after, each))
    : portsOf(before, former);
  for (const port of ports) {
    const sharing = members.filter((each) => portsOf(after, each).includes(port));
    const [silent] = sharing;
    // One that stays on the port has dropped its sources itself.
    if (!silent || sharing.some((each) => isFormer(each) || statesSources(after, each))) continue;
    refuse(
      placeIn(silent),
      `port ${port} would open to everyone, since it has no sources but those of ${keyOf(former)}, which no longer serves it. ` +
        `Give this one its own ${ALB.sources}; ${EVERYONE} is everyone`,
    );
  }
}

function statesSources(known: Known, ingress: Ingress): boolean {
  const { cidrs, prefixLists } = clientsOf(known, ingress);
  return !!(cidrs ?? prefixLists) || hasOwnGroups(ingress);
}

function hasOwnGroups(ingress: Ingress): boolean {
  return !!listOf(ingress, ALB.groups);
}

function portsOf(known: Known, ingress: Ingress): number[] {
  return listenersOf(known, ingress).map(({ port }) => port);
}
