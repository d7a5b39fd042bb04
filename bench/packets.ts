import { timeFirstPacket } from './packets/first-packet';
import { countFlows } from './packets/flow-count';
import { onStage } from './packets/stage';
import type { Benchmark } from './support/benchmark';

export const packets: Benchmark = {
  title: 'from saving a rule to the first packet that it admits, and the flows that it takes',
  run: async () => [
    ...(await onStage('ovn', (stage) => timeFirstPacket('OVN', stage))),
    ...(await onStage('agent', (stage) => timeFirstPacket('Agent', stage))),
    ...(await onStage('ovn', countFlows)),
  ],
};
