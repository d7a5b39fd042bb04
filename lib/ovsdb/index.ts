export { OvsdbClient, type OvsdbEvents, type OvsdbOptions } from './client';
export { OvsdbError, type OvsdbErrorCode } from './errors';
export { Operations, type Condition, type Mutations } from './operations';
export type { Operation } from './operation';
export { parseRemotes, type Remote } from './remote';
export type { Change, RowChange } from './replica';
export type { ColumnKind, DatabaseSpec, Row, RowInput, TableName, TableSpec } from './spec';
export { isSendable } from './transaction';
export type { TlsOptions } from './transport';
