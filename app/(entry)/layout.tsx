export { metadata, RootLayout as default } from '@/app/_lib/root-layout';
