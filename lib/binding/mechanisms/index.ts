import type { MechanismDriver } from '../drivers';
import { OpenVswitchDriver } from './openvswitch';
import { OvnDriver } from './ovn';
import { SriovDriver } from './sriovnicswitch';
import { TorDriver } from './tor';

/** In their default order. */
export const MECHANISM_DRIVERS: readonly MechanismDriver[] = [
  new TorDriver(),
  new OvnDriver(),
  new OpenVswitchDriver(),
  new SriovDriver(),
];
