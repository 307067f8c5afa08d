import { signal } from '@preact/signals';

const parse = (): string[] => location.hash.split('/').slice(1).map(decodeURIComponent);

/** The parts of an address like `#/installations/ID/connection`. */
export const route = signal(parse());
addEventListener('hashchange', () => {
  route.value = parse();
});

export function linkTo(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join('/')}`;
}
