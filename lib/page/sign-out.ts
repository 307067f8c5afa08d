const CONTROL = 'a, button, input[type=submit], [role=menuitem], [role=button]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
/** Without spaces or punctuation. Words that more often mean Exit or Disconnect are left out: a sign-out deletes. */
const LABELS = new Set(
  [
    'logout logoff signout signoff',
    'abmelden abmeldung ausloggen afmelden uitloggen loggaut loggut logud kirjauduulos',
    'déconnexion sedéconnecter cerrarsesión cerrarlasesión sair terminarsessão',
    'encerrarsessão esci deconectare wyloguj wylogujsię odhlásit odhlásitse kijelentkezés çıkışyap',
    'oturumukapat выйти вийти αποσύνδεση keluar đăngxuất تسجيلالخروج התנתק',
    'ログアウト サインアウト 로그아웃 退出登录 注销 登出',
  ].flatMap((words) => words.split(' ')),
);
const isSignOutLabel = (label?: string | null): boolean =>
  LABELS.has((label ?? '').toLowerCase().replace(/[\s\p{P}]/gu, ''));
const ADDRESS = /(^|[/_.=-])(log|sign)[_-]?(out|off)(\.\w+)?\/?($|[?&#])/i;
const NAME = /(^|[^a-z])(log|sign)[_-]?(out|off)([_-]?(button|btn|link))?$/i;

export function signsOut(control: Element): boolean {
  // The button that confirms may only say Yes.
  const question = control.closest(DIALOG)?.querySelector('h1, h2, h3, header')?.textContent;
  const labels = [
    question,
    control.textContent,
    ...['aria-label', 'title', 'value'].map((name) => control.getAttribute(name)),
  ];
  const addresses = [
    ...['href', 'formaction', 'data-url'].map((name) => control.getAttribute(name)),
    control.closest('form')?.getAttribute('action'),
  ];
  // A page's code keeps its English names whatever language it shows.
  const names = ['id', 'name', 'data-testid', 'data-action'].map((name) => control.getAttribute(name));
  return (
    labels.some(isSignOutLabel) ||
    addresses.some((url) => ADDRESS.test(url ?? '')) ||
    names.some((name) => NAME.test(name ?? ''))
  );
}

/** Calls back when the person presses something that looks like Sign out. The worker checks whether it was. */
export function watchSignOut(onPress: () => void, signal?: AbortSignal): void {
  const listener = (event: MouseEvent): void => {
    const [target] = event.composedPath();
    const control = target instanceof Element ? target.closest(CONTROL) : null;
    if (event.isTrusted && control && signsOut(control)) onPress();
  };
  addEventListener('click', listener, { capture: true, signal });
}
