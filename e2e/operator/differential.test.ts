import { describe } from 'vitest';

import { startOvn } from '../differential/ovn';
import { startOvs } from '../differential/ovs';
import { describeAgreement } from '../differential/suite';

describe.each([
  ['OVN', startOvn],
  ['Open vSwitch', startOvs],
])('on %s', (_, start) =>
  describeAgreement(start, [{ seed: 3, hasOperatorPolicies: true }], { isShort: true }),
);
