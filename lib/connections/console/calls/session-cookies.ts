import { objectAt } from '../../../catalog/document/fields.ts';
import { readCookie } from '../credentials.ts';
import type { ConsoleSession } from '../session.ts';

const USUAL_NAMES = `session sessionid session_id sid connect.sid token _token access_token auth_token jwt JSESSIONID
  PHPSESSID laravel_session`.split(/\s+/);
/** Shorter values would also be found in innocent text. */
const MIN_LENGTH = 16;

/**
 * Chromium lists a host's cookies only to an extension that may reach its default port, and we ask for just the
 * console's own. It does give a cookie by name, so we try those that the document declares and the usual ones.
 */
export async function sessionCookies({ installation, catalog }: ConsoleSession): Promise<string[]> {
  const schemes = Object.values(objectAt(objectAt(catalog.document.components).securitySchemes)).map(objectAt);
  const declared = schemes.filter((scheme) => scheme.in === 'cookie').map(({ name }) => String(name));
  const url = `${installation.apiBase ?? installation.id}/`;
  const values = await Promise.all([...new Set([...declared, ...USUAL_NAMES])].map((name) => readCookie(url, name)));
  return values.flatMap((value) => (value && value.length >= MIN_LENGTH ? value : []));
}
