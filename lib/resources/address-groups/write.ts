import { sql } from 'kysely';

import { isOperator } from '@/lib/auth/permissions';
import { jsonb, kysely } from '@/lib/db/query';
import { openForChange, openProject } from '@/lib/model/access';
import { announceCreate, announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { type ErrorCode, fieldError } from '@/lib/model/errors';
import { Pace } from '@/lib/model/pace';
import {
  addressEntries,
  type AddressGroup,
  addressGroupCreate,
  addressGroupUpdate,
} from '@/lib/model/schemas/address-groups';
import { newRow, nextRevision } from '@/lib/model/schemas/standard';
import { checkLimit, firstRepeat, listBriefly, validate } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';
import { formatPrefix, hasHostBits, networkOf, parsePrefix } from '@/lib/policy/prefix';

import { refuseIfRulesName } from '../common/in-use';
import { enforceQuota } from '../common/quotas';
import { getAddressGroup } from './read';

export async function createAddressGroup(write: Write, input: unknown): Promise<AddressGroup> {
  const given = validate(addressGroupCreate, input);
  const typed = given.addresses ?? [];
  const addresses = await readAddresses(write, typed, 'HTTPBadRequest');
  const repeated = firstRepeat(typed);
  if (repeated) {
    throw fieldError('HTTPBadRequest', 'addresses', `addresses lists ${repeated} twice.`);
  }
  const row = newRow(await openProject(write, given), given);
  await write.db.addressGroup.createMany({ data: { ...row, name: given.name } });
  await storeAddresses(write, row.id, addresses);
  await enforceQuota(write, row.project_id, 'address_group');
  return announceCreate(write, 'address_group', await getAddressGroup(write, row.id));
}

export async function updateAddressGroup(
  write: Write,
  target: Target,
  input: unknown,
): Promise<AddressGroup> {
  const before = await openForChange(write, target, getAddressGroup);
  return revise(write, before, validate(addressGroupUpdate, input));
}

/** Adds all of the addresses or none. */
export async function addAddresses(
  write: Write,
  target: Target,
  input: unknown,
): Promise<AddressGroup> {
  const before = await openForChange(write, target, getAddressGroup);
  const typed = validate(addressEntries, input).addresses;
  const added = await readAddresses(write, typed, 'AddrFormatError');
  checkCount(write, before.addresses.length + added.length);

  const stored = new Set(before.addresses);
  const present = added.filter((address) => stored.has(address));
  if (present.length > 0) {
    const message = `Addresses ${listBriefly(present)} already exist in the address group. Nothing was added.`;
    throw fieldError('AddressesAlreadyExist', 'addresses', message);
  }
  return revise(write, before, { addresses: [...before.addresses, ...added] });
}

/** Removes all of the addresses or none. Each must equal a stored entry. */
export async function removeAddresses(
  write: Write,
  target: Target,
  input: unknown,
): Promise<AddressGroup> {
  const before = await openForChange(write, target, getAddressGroup);
  const typed = validate(addressEntries, input).addresses;
  const kept = new Set(before.addresses);
  const absent = (await readAddresses(write, typed, 'AddrFormatError', kept)).filter(
    (address) => !kept.delete(address),
  );
  if (absent.length > 0) {
    const message = `Addresses ${listBriefly(absent)} not found in the address group. Nothing was removed.`;
    throw fieldError('AddressesNotFound', 'addresses', message);
  }
  return revise(write, before, { addresses: [...kept] });
}

/** The same set, in any order or spelling, changes nothing. The entries that stay keep their order. */
export async function replaceAddresses(
  write: Write,
  target: Target,
  input: unknown,
): Promise<AddressGroup> {
  const before = await openForChange(write, target, getAddressGroup);
  const typed = validate(addressEntries, input).addresses;
  const stored = new Set(before.addresses);
  const wanted = new Set(
    await readAddresses(write, typed, 'AddrFormatError', stored, { isExact: true }),
  );
  const kept = before.addresses.filter((address) => wanted.delete(address));
  if (kept.length === stored.size && wanted.size === 0) return before;
  return revise(write, before, { addresses: [...kept, ...wanted] });
}

export async function deleteAddressGroup(write: Write, target: Target): Promise<void> {
  const before = await openForChange(write, target, getAddressGroup);
  await write.lock(before.id);
  await refuseIfRulesName(
    write,
    { remote_address_group_id: before.id },
    { code: 'AddressGroupInUse', subject: `Address group ${before.name || before.id}` },
  );
  await write.db.addressGroup.delete({ where: { id: before.id } });
  announceDelete(write, 'address_group', before);
}

async function revise(
  write: Write,
  before: AddressGroup,
  { addresses, ...fields }: { name?: string; description?: string; addresses?: string[] },
): Promise<AddressGroup> {
  const data = { ...fields, ...nextRevision() };
  await write.db.addressGroup.updateMany({ where: { id: before.id }, data });
  if (addresses) await storeAddresses(write, before.id, addresses);
  return announceUpdate(write, 'address_group', before, await getAddressGroup(write, before.id));
}

/** As one parameter: Prisma takes longer over each entry of a list than the rest of the write does. */
async function storeAddresses({ db }: Write, id: string, addresses: string[]): Promise<void> {
  await kysely(db)
    .updateTable('address_groups')
    .set({ addresses: sql<string[]>`ARRAY(SELECT jsonb_array_elements_text(${jsonb(addresses)}))` })
    .where('id', '=', id)
    .execute();
}

/** Clears host bits, and merges the entries that then coincide. Those that are `stored` need no parsing. */
async function readAddresses(
  write: Write,
  typed: readonly string[],
  code: ErrorCode,
  stored?: ReadonlySet<string>,
  { isExact = false } = {},
): Promise<string[]> {
  checkCount(write, typed.length);
  const addresses = await new Pace().map(typed, (entry) => {
    if (stored?.has(entry)) return entry;
    const prefix = parsePrefix(entry);
    // Neutron's calls drop host bits. A replacement comes from a feed that nobody reads.
    if (prefix && !(isExact && hasHostBits(prefix))) return formatPrefix(networkOf(prefix));
    const cause = prefix
      ? `has host bits, and would mean all of ${formatPrefix(networkOf(prefix))}`
      : 'is not an address or a prefix such as 192.0.2.0/24';
    throw fieldError(code, 'addresses', `Invalid input for addresses: ${quoted(entry)} ${cause}.`);
  });
  return [...new Set(addresses)];
}

function checkCount({ limits, actor }: Write, count: number): void {
  const most = Math.max(
    limits.addressGroupAddresses,
    isOperator(actor) ? limits.blockListAddresses : 0,
  );
  checkLimit('addresses', count, most, 'entries in an address group');
}
