'use client';

export { RootError as default } from '@/app/_lib/root-error';
