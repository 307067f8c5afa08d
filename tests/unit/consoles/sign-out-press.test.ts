import { expect, test } from 'vitest';
import { signsOut } from '../../../lib/page/sign-out.ts';

test.each([
  ['Sign out', {}, true],
  [' Se déconnecter ', {}, true],
  ['¿Cerrar sesión?', {}, true],
  ['退出登录', {}, true],
  ['Útskráning', { 'data-testid': 'user-menu-logout' }, true],
  ['Útskráning', { href: '/auth/logout' }, true],
  ['Log output', { id: 'log-output' }, false],
  ['Catalog', { id: 'catalog-out' }, false],
])('a control that reads "%s" with %j signs out: %s', (textContent, attributes, expected) => {
  expect(signsOut({ textContent, closest: () => null, getAttribute: (name) => attributes[name] ?? null })).toBe(
    expected,
  );
});
