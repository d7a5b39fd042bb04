export { RootNotFound as default } from '@/app/_lib/root-not-found';
