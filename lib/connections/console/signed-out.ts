import { Failure } from '../../domain/failure.ts';
import { signInOf } from './credentials.ts';
import { type Answer, isHtml } from './exchange.ts';
import type { Site } from './site.ts';

const INSPECTED_BYTES = 200_000;
const LOGIN_PAGE =
  /<input[^>]{0,300}type=["']?password|<title[^>]{0,100}>[^<]{0,100}\b(sign|log)[ -]?(in|on)\b|name=["']?SAMLRequest/i;
/** FastAPI and Django REST framework say these with a 403. */
const NOBODY_THERE = /"(Not authenticated|Authentication credentials were not provided\.)"/;

const beginning = ({ bytes }: Answer): string => new TextDecoder().decode(bytes.subarray(0, INSPECTED_BYTES));

/** The console says outright that nobody is signed in. */
export function saysSignedOut({ profile }: Site, answer: Answer): boolean {
  if (answer.status === 401 || (answer.status === 403 && NOBODY_THERE.test(beginning(answer)))) return true;
  return (profile?.signedOut ?? []).some(
    ({ status, text }) => status === answer.status && beginning(answer).includes(text),
  );
}

/** What a sign-in proxy answers, but also what a few operations do of themselves. */
export function leadsToSignIn(answer: Answer): boolean {
  return answer.status === 0 || (isHtml(answer) && LOGIN_PAGE.test(beginning(answer)));
}

export function signedOut(site: Site): Failure {
  const { name } = site.installation;
  const { kind } = signInOf(site);
  if (kind === 'token') {
    return new Failure('signed_out', `${name} refused the token. Sign in again, or paste a new one in its settings.`);
  }
  const isGuess = kind === 'cookie' && !site.profile;
  const hint = isGuess ? " If you are signed in, it may need a token: choose one in this console's settings." : '';
  return new Failure('signed_out', `Sign in again to ${name}.${hint}`);
}
