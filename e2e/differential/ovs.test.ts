import { startOvs } from './ovs';
import { describeAgreement, RUNS } from './suite';

describeAgreement(startOvs, RUNS);
