import { ANY_OPERATOR_POLICY, objectKey } from '@/lib/compile/object-key';

import type { ShownOperatorPolicy } from '../schemas/operator-policies';
import type { KindDescriptor } from './descriptor';

export const operatorPolicy = {
  noun: 'operator policy',
  audience: 'operators',
  parent: null,
  references: {},
  keys: ({ id }) => [objectKey('operator_policy', id), ANY_OPERATOR_POLICY],
  awaited: ({ id }) => ({ kind: 'operator_policy', id }),
  resource: null,
} as const satisfies KindDescriptor<ShownOperatorPolicy>;
