import fc from 'fast-check';
import { expect, test } from 'vitest';

import { openToken, sealToken } from './sealed-token';

const seal = { secret: 'client secret', owner: 'user-1' };

test('a token opens only whole, for its owner, and with the same secret', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.nat(), (token, place) => {
      const sealed = sealToken(token, seal);
      expect(openToken(sealed, seal)).toBe(token);
      expect(openToken(sealed, { ...seal, owner: 'user-2' })).toBeUndefined();
      expect(openToken(sealed, { ...seal, secret: 'another' })).toBeUndefined();

      const bytes = Buffer.from(sealed, 'base64');
      const index = place % bytes.length;
      expect(openToken(bytes.subarray(0, index).toString('base64'), seal)).toBeUndefined();
      bytes[index] ^= 1;
      expect(openToken(bytes.toString('base64'), seal)).toBeUndefined();
    }),
  );
});
