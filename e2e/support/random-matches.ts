import fc from 'fast-check';

export const ADDRESS_SETS: Record<string, string[]> = {
  offices: ['10.0.0.0/25', '203.0.113.7'],
  offices6: ['2001:db8::/32', 'fd00::5'],
  empty: [],
  mixed: ['10.0.0.5', 'fd00::5'],
};

/** The port is `vm`. The group `away` has no port on its switch. */
export const PORT_GROUPS: Record<string, boolean | undefined> = { mine: true, theirs: false };
export const OWN_ADDRESSES = { 4: '192.0.2.10', 6: '2001:db8:1::10' };

/** Written for an ACL towards the port. */
export const EXACT_TERMS = [
  ...['1', '0', 'ip', 'ip4', 'ip6', 'tcp', 'udp', 'sctp', 'icmp', 'icmp4', 'icmp6', 'arp'],
  ...['eth.type == 0x800', 'ip.proto == {6, 112}', 'icmp4.type == 8', 'icmp4.code == {1 2}'],
  ...['icmp6.type == {1,8,}', 'tcp.dst == 22', 'tcp.dst != {22, 80}', '80 <= tcp.dst < 443'],
  ...['443 > udp.dst', 'sctp.dst >= 81', 'tcp.dst > 65535', 'tcp.dst == 0x50/0xfffe'],
  ...['udp.dst == 0x1/0x1', '!(tcp.dst == 22)', '!(udp.dst < 80 || ip4.src == 10.0.0.0/8)'],
  ...['ip4.src == 10.0.0.5/24', 'ip4.src != 10.0.0.0/255.0.0.0', 'ip4.src == 0.0.0.0/0'],
  ...['ip4.src == 10.0.0.5/255.255.254.255', 'ip6.src == fd00::/8', 'ip6.src == ::a00:5'],
  ...['ip4.src == $offices', 'ip4.src != $offices', 'ip6.src == {$offices6, ffff::/16}'],
  ...['ip4.src == $empty', 'ip4.src != $empty', '!(ip4.src == $empty)'],
  ...['ip4.dst == 192.0.2.0/24', 'ip4.dst == 192.0.2.11', 'ip6.dst == 2001:db8:1::10'],
  ...['outport == "vm"', 'outport == "v\\u006d"', 'outport == {"peer", "other"}'],
  ...['outport == @mine', 'outport == @theirs', '!(outport != "vm")'],
];

/** What a set of packets does not hold, and what OVN rejects. */
export const DOUBTFUL_TERMS = [
  ...['tcp.src == 49152', 'udp.src < 1024', 'inport == "peer"', 'ip.ttl == 255', 'eth.mcast'],
  ...['ip.dscp == 0', 'ip4.src[24..31] == 10', 'tcp.flags == 0x2/0x2', '!ip.is_frag', 'nd'],
  ...['!tcp', 'ip.proto != 6', 'outport != "peer"', 'icmp4.type < 8', 'tcp.dst == 70000'],
  ...['tcp.dst == {}', 'tcp.dst == 022', 'ip4.src == fd00::5', 'ip4.src == $mixed', 'nonsense'],
  ...['ip4.src == $absent', 'outport == @away', 'tcp && udp || ip', '!tcp.dst == 22'],
  ...['tcp.dst < {22}', 'tcp) || (udp', 'tcp /* a comment */', 'tcp.dst == 22 // ssh'],
];

export function anyMatch(terms: fc.Arbitrary<string>): fc.Arbitrary<string> {
  const joined = (parts: fc.Arbitrary<string>) =>
    fc
      .tuple(fc.array(parts, { minLength: 1, maxLength: 3 }), fc.constantFrom(' && ', '||'))
      .map(([each, operator]) => each.join(operator));
  return joined(
    fc.oneof(
      terms,
      joined(terms).map((inner) => `(${inner})`),
    ),
  );
}

/** The same match for packets that leave the port. */
export function mirrored(match: string): string {
  const opposite = { src: 'dst', dst: 'src', in: 'out', out: 'in' };
  return match.replace(/(?<=ip[46]\.)(src|dst)|(in|out)(?=port)/g, (word) => opposite[word]);
}
