export { type Link, type LinkOptions, startLink } from './link';
