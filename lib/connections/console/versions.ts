import { Failure } from '../../domain/failure.ts';
import type { Profile } from '../../profiles/schema/profile.ts';

const isBefore = (version: string, other: string): boolean => version.localeCompare(other, 'en', { numeric: true }) < 0;

/** A version that cannot be read, such as a development build's, is given the benefit of the doubt. */
export function versionFailure(profile: Profile | undefined, reported = ''): Failure | undefined {
  const version = /^v?(\d+(\.\d+)*)/.exec(reported)?.[1];
  const { from, below } = profile?.versions ?? {};
  if (!version || !((from && isBefore(`${version}.0.0`, from)) || (below && !isBefore(`${version}.0.0`, below)))) {
    return undefined;
  }
  const range = [from && `from ${from}`, below && `below ${below}`].filter(Boolean).join(' and ');
  const mismatch = `This is ${profile?.name} ${reported}, and its profile is for versions ${range}`;
  return new Failure(
    'unsupported_version',
    `${mismatch}. Choose another profile, or none, in this console's settings.`,
  );
}
