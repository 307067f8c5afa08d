const QUOTED = String.raw`\s*["'\x60]([^"'\x60\s]{1,500})["'\x60]`;
/** How Swagger UI, ReDoc, RapiDoc, Scalar and Stoplight Elements are told their document. */
const DOCUMENT = new RegExp(
  String.raw`(?:\b(?:url|configUrl|specUrl)["']?\s*:|\b(?:spec-url|data-url|data-source|apiDescriptionUrl)\s*=|Redoc\.init\()${QUOTED}`,
  'gi',
);
const VIEWER = /swagger|redoc|rapi-?doc|scalar|elements-api/i;
const INITIALIZER = /\bsrc\s*=\s*["']([^"']{0,300}swagger-initializer\.js)/gi;
const LINK = new RegExp(String.raw`\bhref\s*=${QUOTED}`, 'gi');
const ABOUT_THE_API = /(swagger|openapi|redoc|api-?docs?)(-?ui)?(\/|\/index\.html|\.html|[\w.]{0,80}\.(json|ya?ml))?$/i;
/** What Swagger UI shows until somebody configures it. */
const PLACEHOLDER_HOST = /^petstore\d*\.swagger\.io$/;
const MAX_LEADS = 6;

function addresses(text: string, pattern: RegExp, pageUrl: string): URL[] {
  return [...text.matchAll(pattern)]
    .flatMap(([, found = '']) => URL.parse(found.replaceAll('&amp;', '&').replaceAll('\\/', '/'), pageUrl) ?? [])
    .filter(({ protocol, hostname }) => /^https?:$/.test(protocol) && !PLACEHOLDER_HOST.test(hostname));
}

/** Where an API viewer's page, initializer script or configuration says that its document is. */
export function viewerLeads(text: string, pageUrl: string): string[] {
  if (!VIEWER.test(text)) return [];
  const leads = [...addresses(text, DOCUMENT, pageUrl), ...addresses(text, INITIALIZER, pageUrl)];
  return [...new Set(leads.map(({ href }) => href))].slice(0, MAX_LEADS);
}

/** A console page's own links to its API's documentation. */
export function documentationLinks(html: string, pageUrl: string): string[] {
  const { origin } = new URL(pageUrl);
  const links = addresses(html, LINK, pageUrl).filter(
    (url) => url.origin === origin && ABOUT_THE_API.test(url.pathname),
  );
  return [...new Set(links.map(({ href }) => href))].slice(0, MAX_LEADS);
}
