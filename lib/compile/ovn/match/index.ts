export * from './bounds';
export {
  compileMatch,
  type Frame,
  FRAMES,
  type MatchedPort,
  type Matcher,
  type MatchScope,
  readMatch,
} from './read';
