import { expect, test } from 'vitest';

import { formatListener, parseListener } from './metadata-listener';

const taken = [{ bridge: 'br9', address: '10.9.0.1', port: 80 }];

test.each([
  ['br0=10.0.0.254:80', 'br0=10.0.0.254:80'],
  ['br0=[FD00:0::fe]:8775', 'br0=[fd00::fe]:8775'],
  ['br0=10.9.0.1:80@red', 'br0=10.9.0.1:80@/run/netns/red'],
  ['br0=10.9.0.1:80@/proc/7/ns/net', 'br0=10.9.0.1:80@/proc/7/ns/net'],
])('%s is read', (text, canonical) => {
  const parsed = parseListener(text, taken);
  expect(parsed.ok && formatListener(parsed.value)).toBe(canonical);
});

test.each([
  ['10.0.0.254:80', /BRIDGE=ADDRESS:PORT/],
  ['br0=fd00::fe:80', /brackets/],
  ['br0=10.0.0.254:80@../x', /NAMESPACE/],
  ['-b=10.0.0.254:80', /no bridge name/],
  ['br0=10.0.0.256:80', /not an IP address/],
  ['br0=0.0.0.0:80', /one address/],
  ['br0=[::]:80', /one address/],
  ['br0=10.0.0.254:0', /1 to 65535/],
  ['br0=10.9.0.1:80', /br9 already listens/],
])('%s is refused', (text, cause) => {
  expect(parseListener(text, taken)).toEqual({ ok: false, message: expect.stringMatching(cause) });
});
