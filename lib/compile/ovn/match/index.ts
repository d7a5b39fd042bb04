export * from './bounds';
export { compileMatch, type MatchedPort, type Matcher, type MatchScope, readMatch } from './read';
