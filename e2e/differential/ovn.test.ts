import { startOvn } from './ovn';
import { describeAgreement, RUNS } from './suite';

describeAgreement(startOvn, RUNS);
