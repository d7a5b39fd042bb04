import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import { containing, loadTablePage, PAGE_SIZE, parseTableQuery } from './table-query';
import { isStorable } from './validate';

describe('parseTableQuery', () => {
  it('reads the filter, a descending sort and the page', () => {
    const query = parseTableQuery({ q: [' web ', 'db'], sort: '-changed', page: '3' }, [
      'name',
      'changed',
    ]);
    expect(query).toEqual({ q: 'web', sort: 'changed', order: 'desc', page: 3 });
  });

  it('turns any address into a query that the database can take', () => {
    const param = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('\0', '\ud800', '-1', '0', '1e30'),
    );
    fc.assert(
      fc.property(param, param, param, (q, sort, page) => {
        const query = parseTableQuery({ q, sort, page }, ['name']);
        expect(isStorable(query.q)).toBe(true);
        expect(query.sort).toBe('name');
        expect(Number.isSafeInteger(query.page) && query.page >= 1).toBe(true);
      }),
    );
  });
});

it('answers a page past the end with the last', async () => {
  const page = await loadTablePage(
    parseTableQuery({ page: '9' }, ['name']),
    PAGE_SIZE + 1,
    ({ skip }) => [skip],
  );
  expect(page).toMatchObject({ rows: [PAGE_SIZE], query: { page: 2 } });
});

it('looks for wildcards as text', () => {
  expect(containing('100%_\\').contains).toBe('100\\%\\_\\\\');
});
