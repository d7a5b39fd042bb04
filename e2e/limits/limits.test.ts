import { readFileSync } from 'node:fs';

import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { DEFAULT_LIMITS } from '@/lib/model/limits';

import { type RunningCli, startCli, temporaryFolder } from '../support/cli';
import { type Postgres, startPostgres } from '../support/postgres';
import { ATTEMPTS } from './attempts';
import { type Ways, waysInto } from './ways';

const MIB = 2 ** 20;

/** The other value is above the default where a second, fixed limit could lie hidden there. */
const LIMITS = [
  { name: 'requestBytes', standard: 2 * MIB, other: 3 * MIB },
  { name: 'importBytes', standard: 50 * MIB, other: 5000 },
  { name: 'bulkItems', standard: 1000, other: 7 },
  { name: 'portGroupRanges', standard: 1000, other: 9 },
  { name: 'addressGroupAddresses', standard: 10_000, other: 20 },
  { name: 'blockListAddresses', standard: 50_000, other: 30 },
  { name: 'operatorPolicies', standard: 500, other: 3 },
  { name: 'operatorRules', standard: 2000, other: 12 },
  { name: 'passRules', standard: 100, other: 4 },
  { name: 'jsonDepth', standard: 64, other: 80 },
  { name: 'yamlAliases', standard: 100, other: 120 },
  { name: 'failedSignIns', standard: 10, other: 3 },
] as const;

const flagOf = (name: string) => `--max-${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

let postgres: Postgres;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;

beforeAll(async () => {
  [postgres, folder] = await Promise.all([startPostgres(), temporaryFolder()]);
});
afterAll(() => Promise.all([postgres?.stop(), folder?.remove()]));

describe.each(['standard', 'other'] as const)('at its %s value', (value) => {
  let server: RunningCli;
  let ways: Ways;

  beforeAll(async () => {
    const flags = LIMITS.flatMap(({ name, other }) => [flagOf(name), String(other)]);
    server = await startCli(['serve', '--data', folder.dir, ...(value === 'other' ? flags : [])], {
      DATABASE_URL: await postgres.createMigratedDatabase(),
    });
    ways = await waysInto(server.url, folder.dir);
  });
  afterAll(() => server?.stop());

  const stored = () =>
    Promise.all([
      ways.member.ok('GET', '/api/v1/activity?limit=1'),
      ways.member.ok('GET', `/v2.0/quotas/${ways.member.projectId}/details`),
    ]);
  const cases = LIMITS.flatMap((row) =>
    Object.entries(ATTEMPTS[row.name]).map(([way, attempt]) => ({ ...row, way, attempt })),
  );

  test.each(cases)('$name holds for $way', async ({ attempt, [value]: limit }) => {
    const [tooMuch, most] = [await attempt(ways, limit + 1), await attempt(ways, limit)];
    const before = await stored();
    const { passed, text } = await tooMuch();
    expect(text.replaceAll(',', '')).toMatch(new RegExp(`limit (is|of) ${limit} `));
    expect(passed).toBe(false);
    expect(await stored()).toEqual(before);
    expect(await most()).toMatchObject({ passed: true, text: expect.any(String) });
  });
});

test.each(Object.entries(DEFAULT_LIMITS))(
  'the manual has the default and flag of %s',
  (name, limit) => {
    const manual = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');
    const shown = name.endsWith('Bytes') ? `${limit / MIB} MiB` : limit.toLocaleString('en');
    expect(manual).toMatch(new RegExp(`\\| ${shown} +\\| \`${flagOf(name)}\``));
  },
);
