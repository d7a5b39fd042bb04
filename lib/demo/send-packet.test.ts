import { expect, test, vi } from 'vitest';

import { sendBetween } from './send-packet';

const packet = { senderId: 'a', receiverId: 'b', family: 4, protocol: 'tcp', port: 22 } as const;

function guestsAt(...receiverAddresses: string[]) {
  const probe = vi.fn(async () => ['open']);
  const guests = [
    { interfaceId: 'a', addresses: ['fd00::1', '10.0.0.1'], probe },
    { interfaceId: 'b', addresses: receiverAddresses, probe },
  ];
  return { probe, guests: guests as never };
}

test("a packet goes to the receiver's own address", async () => {
  const { guests, probe } = guestsAt('fd00::2', '10.0.0.2');
  expect(await sendBetween(guests, packet)).toBe('open');
  expect(probe).toHaveBeenCalledWith([
    { protocol: 'tcp', port: 22, source: '10.0.0.1', address: '10.0.0.2' },
  ]);
});

test.each([
  [['fd00::2'], {}, 'no guest with an IPv4 address'],
  [['10.0.0.2'], { receiverId: '10.0.0.2' }, 'no guest'],
  [['169.254.169.254'], {}, 'metadata address'],
])('nothing is sent to a guest at %j with %j', async (addresses, changes, message) => {
  const { guests, probe } = guestsAt(...addresses);
  await expect(sendBetween(guests, { ...packet, ...changes })).rejects.toThrow(message);
  expect(probe).not.toHaveBeenCalled();
});
