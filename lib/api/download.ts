export const CSV = 'text/csv; charset=utf-8';

/** `fileName` is the product's own text, never a user's. */
export function download(fileName: string, type: string, content: string): Response {
  // Without the mark, Excel reads UTF-8 as the local code page.
  const body = type === CSV ? `\uFEFF${content}` : content;
  const headers = {
    'content-type': type,
    'content-disposition': `attachment; filename="${fileName}"`,
  };
  return new Response(body, { headers });
}
