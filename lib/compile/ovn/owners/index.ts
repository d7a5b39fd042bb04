export { type PinnedAddress, type PortRules, rulesOfPort } from './port-rules';
export {
  dhcpDrops,
  mayDropReplies,
  type OwnersAcl,
  type OwnersSwitch,
  type Surroundings,
  unseenRules,
} from './surroundings';
export {
  type Filtering,
  mayOpenOtherFrames,
  type TrafficChange,
  trafficChange,
} from './traffic-change';
export type { OperatorAcls } from './operator-steps';
