export { ApiClient, cloudOption, type CloudOptions, signIn } from './api-client';
export { ApiError } from './http';
export { harmless, outputOption, type OutputOptions, print, table } from './output';
