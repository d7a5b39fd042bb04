import { expect, test } from 'vitest';

import { flowRows } from './flow-rows';

test('flows are split into columns, in the order that the switch tries them', () => {
  const rows = flowRows([
    'cookie=0x5053c000cf250ea1, table=11, priority=90,reg6=0xc000 actions=drop',
    'cookie=0x5053c000cf250ea1, table=11, priority=113,ct_state=+rpl+trk,ip actions=resubmit(,10)',
    'cookie=0x5053c000cf250ea1, priority=100,in_port=1 actions=ct_clear,output:1',
  ]);
  expect(rows.map(({ id, ...row }) => Object.values(row))).toEqual([
    [0, 100, 'in_port=1', 'ct_clear, output:1'],
    [11, 113, 'ct_state=+rpl+trk, ip', 'resubmit(,10)'],
    [11, 90, 'reg6=0xc000', 'drop'],
  ]);
});
