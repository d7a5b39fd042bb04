import { vi } from 'vitest';

// These tests make hundreds of accounts. A hash records its cost, so the real check reads these too.
vi.mock(import('@/lib/auth/passwords'), async (original) => {
  const passwords = await original();
  return {
    ...passwords,
    hashPassword: (password: string) => passwords.hashPassword(password, { N: 16, r: 8, p: 1 }),
  };
});
