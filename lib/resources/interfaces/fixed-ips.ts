import { anyOf, kysely } from '@/lib/db/query';
import { notFound } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import type { Interface, InterfaceChanges } from '@/lib/model/schemas/interfaces';
import type { Subnet as WholeSubnet } from '@/lib/model/schemas/subnets';
import { checkLimit } from '@/lib/model/validate';
import { addressAt, firstFree, isUsable } from '@/lib/policy/address-pool';
import {
  type Address,
  containsAddress,
  formatAddress,
  isHost,
  storedPrefix,
} from '@/lib/policy/prefix';

import { poolsOf } from '../subnets/addressing';

type Subnet = Pick<WholeSubnet, 'id' | 'project_id' | 'ip_version' | 'cidr' | 'allocation_pools'>;
type Request = NonNullable<InterfaceChanges['fixed_ips']>[number];
type Holder = Pick<Interface, 'id' | 'project_id' | 'network_id' | 'fixed_ips'>;

const FIELD = 'fixed_ips';
const RANDOM_TRIES = 16;

/** Gives a new interface one free address of each family that its network has. */
export async function assignDefaultIps(write: Write, holder: Holder): Promise<void> {
  const subnets = await subnetsOf(write, holder);
  for (const [position, family] of [4, 6].entries()) {
    const candidates = subnets.filter((subnet) => subnet.ip_version === family);
    if (candidates.length > 0) await takeFree(write, holder, candidates, position);
  }
}

/** Replaces an interface's addresses. Naming only a subnet keeps the address held there. */
export async function assignIps(
  write: Write,
  holder: Holder,
  requests: readonly Request[],
): Promise<void> {
  checkLimit(FIELD, requests.length, write.limits.fixedIps, 'addresses on an interface');
  const subnets = await subnetsOf(write, holder);
  await write.db.fixedIp.deleteMany({ where: { interface_id: holder.id } });

  const named = new Set(requests.flatMap(({ ip_address: ip }) => (ip ? formatAddress(ip) : [])));
  const keepable = holder.fixed_ips.filter(({ ip_address }) => !named.has(ip_address));
  const open: { subnet: Subnet; position: number }[] = [];
  for (const [position, request] of requests.entries()) {
    const subnet = subnetFor(request, subnets);
    const address = request.ip_address
      ? formatAddress(request.ip_address)
      : takeOut(keepable, (held) => held.subnet_id === subnet.id)?.ip_address;
    if (address) await take(write, holder, subnet, address, position);
    else open.push({ subnet, position });
  }
  // Last, so that a free pick cannot land on an address that a later request names.
  for (const { subnet, position } of open) await takeFree(write, holder, [subnet], position);
}

function subnetsOf({ db }: Write, { network_id }: Holder): Promise<Subnet[]> {
  return kysely(db)
    .selectFrom('subnets')
    .select(['id', 'project_id', 'ip_version', 'cidr', 'allocation_pools'])
    .where('network_id', '=', network_id)
    .orderBy('created_at')
    .$narrowType<Pick<Subnet, 'ip_version' | 'allocation_pools'>>()
    .execute();
}

function subnetFor({ subnet_id, ip_address }: Request, subnets: readonly Subnet[]): Subnet {
  const subnet = subnets.find(({ id, cidr }) =>
    subnet_id ? id === subnet_id : ip_address && containsAddress(storedPrefix(cidr), ip_address),
  );
  if (!subnet && subnet_id) notFound('Subnet', subnet_id, FIELD);
  if (subnet && (!ip_address || isUsable(storedPrefix(subnet.cidr), ip_address))) return subnet;

  const [code, place] = subnet_id
    ? (['InvalidIpForSubnet', 'the specified subnet'] as const)
    : (['InvalidIpForNetwork', 'any of the subnets on the specified network'] as const);
  const message = `IP address ${formatAddress(ip_address as Address)} is not a valid IP for ${place}.`;
  throw fieldError(code, FIELD, message);
}

async function take(
  write: Write,
  holder: Holder,
  subnet: Subnet,
  address: string,
  position: number,
): Promise<void> {
  if (await takeFirstFree(write, holder, subnet, [address], position)) return;
  const message = `IP address ${address} already allocated in subnet ${subnet.cidr}.`;
  throw fieldError('IpAddressAlreadyAllocated', FIELD, message);
}

/** False if all are taken. */
async function takeFirstFree(
  { db }: Write,
  holder: Holder,
  subnet: Subnet,
  addresses: readonly string[],
  position: number,
): Promise<boolean> {
  const query = kysely(db);
  const held = await query
    .selectFrom('fixed_ips')
    .select('ip_address')
    .where('subnet_id', '=', subnet.id)
    .where('ip_address', '=', anyOf(addresses))
    .execute();
  const taken = new Set(held.map((row) => row.ip_address));
  const ip_address = addresses.find((address) => !taken.has(address));
  if (ip_address === undefined) return false;
  const added = await query
    .insertInto('fixed_ips')
    .values({ interface_id: holder.id, subnet_id: subnet.id, ip_address, position })
    .onConflict((conflict) => conflict.doNothing())
    .returning('position')
    .execute();
  return added.length > 0;
}

async function takeFree(
  write: Write,
  holder: Holder,
  subnets: readonly Subnet[],
  position: number,
): Promise<void> {
  for (const subnet of subnets) {
    const reserved = await reservedFrom(write, holder, subnet);
    const picks = randomPicks(subnet).filter((pick) => !reserved.includes(pick));
    if (await takeFirstFree(write, holder, subnet, picks, position)) return;
    const address = await findFree(write, subnet, reserved);
    if (address) return take(write, holder, subnet, address, position);
  }
  const full = subnets.map((subnet) => subnet.cidr).join(', ');
  throw fieldError(
    'IpAddressGenerationFailure',
    FIELD,
    `No more IP addresses available in ${full}.`,
  );
}

/** A borrower could otherwise ask again and again, until it was dealt a neighbour's virtual IP. */
async function reservedFrom({ db }: Write, holder: Holder, subnet: Subnet): Promise<string[]> {
  const { project_id, network_id } = holder;
  if (project_id === subnet.project_id) return [];
  const pairs = await db.addressPair.findMany({
    where: { interface: { network_id } },
  });
  return pairs
    .map(({ ip_address }) => storedPrefix(ip_address))
    .filter((pair) => isHost(pair) && pair.family === subnet.ip_version)
    .map(formatAddress);
}

/**
 * Random picks cost the same in a subnet of any size, and seldom hand a new interface an address
 * that someone's rule still trusts.
 */
function randomPicks(subnet: Subnet): string[] {
  const pools = poolsOf(subnet);
  const { family } = storedPrefix(subnet.cidr);
  return [...crypto.getRandomValues(new BigUint64Array(RANDOM_TRIES))]
    .flatMap((index) => addressAt(pools, index) ?? [])
    .map((value) => formatAddress({ family, value }));
}

/** Reads the subnet whole, so it is only for one that is nearly full. */
async function findFree(
  { db }: Write,
  subnet: Subnet,
  reserved: readonly string[],
): Promise<string | undefined> {
  const held = await db.fixedIp.findMany({ where: { subnet_id: subnet.id } });
  const taken = [...reserved, ...held.map((row) => row.ip_address)];
  const value = firstFree(poolsOf(subnet), new Set(taken.map((each) => storedPrefix(each).value)));
  const { family } = storedPrefix(subnet.cidr);
  return value === undefined ? undefined : formatAddress({ family, value });
}

function takeOut<T>(items: T[], matches: (item: T) => boolean): T | undefined {
  const index = items.findIndex(matches);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}
