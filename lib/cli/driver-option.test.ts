import { Command } from 'commander';
import { afterEach, expect, test, vi } from 'vitest';

import { addServerOptions, readSettings } from './server-options';

function orderFrom(...args: string[]) {
  const command = addServerOptions(new Command('serve'))
    .exitOverride()
    .configureOutput({ writeErr() {} });
  return readSettings(command.parse(args, { from: 'user' }).opts()).driverOrder;
}

afterEach(() => vi.unstubAllEnvs());

test('the flag wins over the variable, and that over the default', () => {
  expect(orderFrom()).toEqual(['tor', 'ovn', 'openvswitch', 'sriovnicswitch']);
  vi.stubEnv('PORTCULLIS_MECHANISM_DRIVERS', 'sriovnicswitch');
  expect(orderFrom()).toEqual(['sriovnicswitch']);
  expect(orderFrom('--mechanism-drivers', 'openvswitch, ovn')).toEqual(['openvswitch', 'ovn']);
});

test.each(['', 'ovn,', 'ovn,ovn', 'OVN', 'ovn openvswitch', 'ovn,linuxbridge'])(
  'refuses %j, and names the drivers',
  (typed) => {
    expect(() => orderFrom('--mechanism-drivers', typed)).toThrow(
      /--mechanism-drivers.*Give some of tor, ovn, openvswitch, sriovnicswitch, each once/,
    );
  },
);
