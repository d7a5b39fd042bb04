export { ChassisAgent, type ChassisOptions } from './chassis-agent';
