import { expect, test } from 'vitest';

import { describeError } from './log';

function thrownBy(work: () => unknown) {
  try {
    return work();
  } catch (error) {
    return error;
  }
}

const invalidCall = Object.assign(new Error('{\n  data: "sesame"\n}\n\nUnknown argument `x`.'), {
  name: 'PrismaClientValidationError',
});

test.each([
  [new Error('No postgresql://user:sesame@db/name'), 'No postgresql://user:***@db/name'],
  [
    new Error('GET https://id.example/cb?code=sesame failed'),
    'GET https://id.example/cb?*** failed',
  ],
  [Object.assign(new Error('Refused'), { detail: 'sesame' }), 'Refused'],
  [new Error('Refused', { cause: { token: 'sesame' } }), 'Refused'],
  [thrownBy(() => JSON.parse('{"a":sesame}')), 'The text is not valid JSON'],
  [invalidCall, 'Unknown argument `x`.'],
])('an error keeps its cause and stack, and not what it quotes (%#)', (error, message) => {
  const described = describeError(error);
  expect(described).toMatchObject({ message, stack: expect.stringContaining('log.test.ts') });
  expect(JSON.stringify(described)).not.toContain('sesame');
});
