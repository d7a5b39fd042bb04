import type { Guest } from '@/lib/lab';
import { ServiceError } from '@/lib/model/errors';
import type { GuestPacket, PacketOutcome } from '@/lib/model/settings';
import { formatAddress, parseAddress } from '@/lib/policy/prefix';

/** A guest can be given these, but a packet to a cloud's metadata service is never sent. */
const METADATA_ADDRESSES = ['169.254.169.254', 'fd00:ec2::254'];

/** The destination is always an address that one of these guests holds. */
export async function sendBetween(
  guests: readonly Guest[],
  { senderId, receiverId, family, protocol, port }: GuestPacket,
): Promise<PacketOutcome> {
  const endOf = (id: string): { guest: Guest; address: string } => {
    const guest = guests.find(({ interfaceId }) => interfaceId === id);
    const own = guest?.addresses.map(parseAddress).find((address) => address?.family === family);
    if (guest && own) return { guest, address: formatAddress(own) };
    const message = `One end has no guest with an IPv${family} address. The demo runs guests only for its oldest interfaces that are up.`;
    throw new ServiceError('BadRequest', message);
  };
  const [sender, receiver] = [endOf(senderId), endOf(receiverId)];
  if ([sender, receiver].some(({ address }) => METADATA_ADDRESSES.includes(address))) {
    throw new ServiceError('BadRequest', 'Nothing is sent to or from a metadata address.');
  }
  const target = { protocol, port, address: receiver.address, source: sender.address };
  const [outcome = 'dropped'] = await sender.guest.probe([target]);
  return outcome;
}
