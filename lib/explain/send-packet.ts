import type { Actor } from '@/lib/auth/permissions';
import { ServiceError } from '@/lib/model/errors';
import type { GuestPacket, PacketOutcome } from '@/lib/model/settings';
import { isPing, portOf } from '@/lib/policy/explain/packet';
import { accepted, type Parsed, refused } from '@/lib/policy/parsed';
import { portProtocol } from '@/lib/policy/protocol';
import type { Runtime } from '@/lib/runtime';

import { explain, type Explanation } from './explain';

/** The packet that the demo's guests can send for this question, or why they cannot. */
export function guestPacketOf({ checks: [sender, receiver] }: Explanation): Parsed<GuestPacket> {
  if (!receiver) return refused('Real packets go only between guests. Give two interfaces.');
  if (sender.party.networkId !== receiver.party.networkId) {
    return refused('The demo has no router between networks.');
  }
  const { remote, service } = sender.packet;
  const protocol = isPing(sender.packet) ? 'icmp' : portProtocol(service.protocol);
  if (!protocol || protocol === 'sctp') return refused('Guests send only TCP, UDP and ping.');
  const ends = { senderId: sender.party.id, receiverId: receiver.party.id };
  return accepted({ ...ends, family: remote.family, protocol, port: portOf(service) });
}

export async function sendPacket(
  runtime: Runtime,
  actor: Actor,
  input: unknown,
): Promise<PacketOutcome> {
  const packet = guestPacketOf(await runtime.read(actor, (read) => explain(read, input)));
  const send = runtime.settings.demo?.sendPacket;
  if (!send) throw new ServiceError('BadRequest', "Only the demo's lab can send a real packet.");
  if (!packet.ok) throw new ServiceError('BadRequest', packet.message);
  return send(packet.value);
}
