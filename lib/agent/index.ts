export { type HostOptions, isInLine, type LocalHost, openHost } from './host';
export { type Applied, RefusedObjects } from './local-changes';
export { StaleGenerationError } from './state/changes';
export { writeAtomically } from './state/write-atomically';
export type * from './types';
