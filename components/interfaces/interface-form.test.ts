import { describe, expect, it } from 'vitest';

import { checkInterface, type InterfaceForm, parsePairs, toBody } from './interface-form';

const FORM: InterfaceForm = {
  name: 'web-1',
  description: '',
  addressing: 'typed',
  fixed_ips: '10.0.0.5, fd00::5',
  mac_address: '',
  admin_state_up: true,
  port_security_enabled: true,
  security_groups: ['web'],
  allowed_address_pairs: '10.0.0.100',
};

describe('the interface form', () => {
  it('gives a MAC address to the pair before it', () => {
    expect(parsePairs('10.0.0.100 00:00:5e:00:01:01\nfd00::/64')).toEqual({
      ok: true,
      value: [
        { ip_address: '10.0.0.100', mac_address: '00:00:5e:00:01:01' },
        { ip_address: 'fd00::/64' },
      ],
    });
  });

  it.each<[keyof InterfaceForm, string, string]>([
    ['fixed_ips', '', 'choose None'],
    ['fixed_ips', '10.0.0.0/24', 'not an IP address'],
    ['mac_address', 'ff:ff:ff:ff:ff:ff', 'not a unicast MAC'],
    ['allowed_address_pairs', '00:00:5e:00:01:01', 'Put an address before'],
    ['allowed_address_pairs', '10.0.0.1 nonsense', '"nonsense"'],
  ])('refuses %s %j', (field, text, message) => {
    expect(checkInterface({ ...FORM, [field]: text })[field]).toContain(message);
  });

  it('tells automatic addresses from none', () => {
    expect(toBody({ ...FORM, addressing: 'automatic' })).toMatchObject({ fixed_ips: undefined });
    expect(toBody({ ...FORM, addressing: 'none' })).toMatchObject({ fixed_ips: [] });
  });

  it('leaves its groups and pairs when port security goes off', () => {
    expect(toBody({ ...FORM, port_security_enabled: false })).toMatchObject({
      security_groups: [],
      allowed_address_pairs: [],
    });
  });
});
