/** @type {import('next').NextConfig} */
const config = {
  // Otherwise Next rewrites 127.0.0.1 to localhost, and sign-in loses its cookies.
  skipProxyUrlNormalize: true,
  poweredByHeader: false,
  devIndicators: false,
  // A streamed title is gone for a moment at each live refresh, so every client gets it with the page.
  htmlLimitedBots: /./,
  experimental: {
    // Pages load when first asked for, so a server that only answers the API stays small.
    preloadEntriesOnStart: false,
    // The server applies --max-request-bytes before Next sees a request.
    serverActions: { bodySizeLimit: '2gb' },
  },
  // `npm test` runs tsc over all the source; a second pass would only slow the demo's first start.
  typescript: { ignoreBuildErrors: true },
};

export default config;
