// Zod would try `new Function`, which the content security policy refuses and reports. Setting its
// configuration here, and not through an import, keeps it out of the pages that do not use it.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
