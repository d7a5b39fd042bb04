import { expect, test } from 'vitest';

import { portTermOf, precedenceOf } from './foreign-acl';

test.for([
  ['drop', 1003, false, true, false],
  ['reject', 1002, false, true, true],
  ['drop', 1001, false, false, true],
  ['allow-related', 1002, false, true, false],
  ['allow', 1001, false, true, true],
  ['allow', 1000, false, false, true],
  ['allow-stateless', 0, false, true, true],
  ['drop', 0, true, true, false],
  ['allow', 32767, true, false, true],
] as const)(
  '%s at %i, after balancing: %s',
  ([action, priority, isAfterBalancing, theirs, ours]) => {
    expect(precedenceOf({ action, priority, isAfterBalancing })).toEqual({
      overrides_ours: theirs,
      overridden_by_ours: ours,
    });
  },
);

test.for([
  ['outport == "vm"', { port: 'vm' }],
  ['ip4 && (tcp || (udp && udp.dst == 53)) && outport==@web', { group: 'web' }],
  ['inport == "a" && outport == "b || (c"', { port: 'b || (c' }],
])('%s is confined', ([match, term]) => {
  expect(portTermOf('to-lport', match as string)).toEqual(term);
});

test.for([
  'inport == "vm"',
  'outport != "vm"',
  '!(outport == "vm")',
  '!(tcp && outport == "vm" && ip4)',
  'outport == "vm" && tcp || udp',
  '(outport == "vm" && tcp) || udp',
  'outport == {"vm", "other"}',
  'outport == "v\\u006d"',
  'ip4 /* && outport == "vm" && */',
  'ip4 // && outport == "vm"',
  'inport == "x && outport == @web && y"',
])('%s may apply to any port', (match) => {
  expect(portTermOf('to-lport', match)).toBeUndefined();
});
