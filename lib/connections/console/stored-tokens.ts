import type { StorageSignIn } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import { JWT, jsonIn } from './pick.ts';

const TOKEN_NAME = /token|jwt|bearer|auth|api.?key|session/i;
const OTHER_PURPOSE = /refresh|csrf|xsrf|expir/i;
const TOKEN_SHAPE = /^(bearer )?[\w.~+/=|-]{16,}$/i;
const MAX_DEPTH = 4;

function* textsIn(value: unknown, path: string[]): Generator<{ path: string[]; text: string }> {
  if (typeof value === 'string') yield { path, text: value };
  if (typeof value !== 'object' || value === null || Array.isArray(value) || path.length === MAX_DEPTH) return;
  for (const [name, inner] of Object.entries(value)) yield* textsIn(inner, [...path, name]);
}

/** The places in the page's storage that seem to hold a sign-in token, likeliest first. No value leaves this file. */
export async function findStoredTokens(page: Page): Promise<StorageSignIn[]> {
  const { entries } = await page.ask('list_storage', {});
  const found = entries.flatMap(({ area, key, value }) =>
    [...textsIn(jsonIn(value) ?? value, [])].flatMap(({ path, text }) => {
      const name = path.at(-1) ?? key;
      const isJwt = JWT.test(text);
      if (OTHER_PURPOSE.test(name) || !(isJwt || (TOKEN_NAME.test(name) && TOKEN_SHAPE.test(text)))) return [];
      const field = path.map((step) => (/^[a-z_]\w*$/i.test(step) ? step : JSON.stringify(step))).join('.');
      const signIn: StorageSignIn = { kind: 'storage', area, key, ...(field && { field }) };
      return { signIn, rank: Number(isJwt) + 2 * Number(/access/i.test(name)) };
    }),
  );
  return found.sort((a, b) => b.rank - a.rank).map(({ signIn }) => signIn);
}
