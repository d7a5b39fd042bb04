import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import { parseAddresses } from './parse-addresses';
import { formatPrefix } from './prefix';

function read(text: string) {
  const parsed = parseAddresses(text);
  if (!parsed.ok) return parsed.message;
  return {
    prefixes: parsed.value.prefixes.map(formatPrefix),
    widened: parsed.value.widened.map((entry) => entry.text),
  };
}

describe('parseAddresses', () => {
  it('reports host bits, and keeps each network once', () => {
    expect(read('10.0.0.5/8; 10.0.0.0/8\n2001:DB8::1')).toEqual({
      prefixes: ['10.0.0.0/8', '2001:db8::1/128'],
      widened: ['10.0.0.5/8'],
    });
  });

  it('refuses the whole list for one bad entry, and a blank', () => {
    expect(read('192.0.2.1, 192.0.2.256')).toContain('"192.0.2.256" is not an address');
    expect(read(' , ')).toContain('Enter addresses');
  });

  it('drops no address, whatever separates them', () => {
    const addresses = fc.uniqueArray(fc.ipV4(), { minLength: 1 });
    fc.assert(
      fc.property(addresses, fc.constantFrom(',', ' ', ';\r\n', '\t'), (list, separator) => {
        expect(read(list.join(separator))).toEqual({
          prefixes: list.map((address) => `${address}/32`),
          widened: [],
        });
      }),
    );
  });
});
