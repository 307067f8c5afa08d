import { type AppliedProfile, type AppliedRule, guardsOf, needsReads } from './rules.ts';
import type { VersionRange } from './schema/attachment.ts';
import type { Profile, Screen } from './schema/profile.ts';
import type { Rule } from './schema/rule.ts';

const isBefore = (version: string, other: string): boolean => version.localeCompare(other, 'en', { numeric: true }) < 0;

/** The numbers of a version as a console reports it: 3.2.0 of "v3.2.0rc1". */
export function releaseOf(reported = ''): string | undefined {
  return /^v?(\d+(\.\d+)*)/.exec(reported)?.[1];
}

/** A version that cannot be read is most often a development build's, so it counts as the newest. */
export function holdsAt({ versions }: { versions?: VersionRange }, reported: string | undefined): boolean {
  const { from, below } = versions ?? {};
  const release = releaseOf(reported);
  if (!release) return !below;
  const padded = `${release}.0.0`;
  return !(from && isBefore(padded, from)) && (!below || isBefore(padded, below));
}

export function isEmptyRange({ from, below }: VersionRange): boolean {
  return from !== undefined && !holdsAt({ versions: { from, below } }, from);
}

/** What the person is told when the profile is not for this version. One that cannot be read is given the benefit of the doubt. */
export function versionNotice(profile: Profile | undefined, reported: string | undefined): string | undefined {
  if (!profile || !releaseOf(reported) || holdsAt(profile, reported)) return undefined;
  const { from, below } = profile.versions ?? {};
  const range = [from && `from ${from}`, below && `below ${below}`].filter(Boolean).join(' and ');
  const mismatch = `This is ${profile.name} ${reported}, and its profile is for versions ${range}.`;
  return `${mismatch} The copilot works from the API document here, with plain cards. The profile's restrictions still hold.`;
}

/** The part of each rule that can only make the copilot more careful. */
function restrictionsOf(rules: Rule[]): AppliedRule[] {
  const onOthersReads = rules.flatMap((rule) => (rule.reads ? [] : guardsOf(rule)));
  return rules.map((rule) => {
    const { match, access, versions, secretFields, reads } = rule;
    const when = guardsOf(rule);
    const isRead = [...when, ...onOthersReads].some((guard) => needsReads(guard.if, rule));
    // An exception that was made for some versions says nothing of this one.
    const counts = access && (!versions || access === 'confirm' || access === 'hidden');
    return {
      match,
      ...(counts && { atLeast: access }),
      ...(secretFields && { secretFields }),
      ...(when.length > 0 && { when }),
      ...(isRead && reads && { reads }),
    };
  });
}

/** The profile as it holds for one version of its console. Outside its own range it only restricts. */
export function profileAt(profile: Profile, reported: string | undefined): AppliedProfile {
  const { runs, screens, operations, project } = profile;
  if (versionNotice(profile, reported)) {
    return {
      ...profile,
      navigation: 'load',
      refreshVia: undefined,
      runs: undefined,
      diagnosis: undefined,
      health: undefined,
      mentions: undefined,
      screens: [],
      projectScreens: project && screens,
      operations: restrictionsOf(operations),
    };
  }
  const holds = (part: { versions?: VersionRange }): boolean => holdsAt(part, reported);
  const doubted = releaseOf(reported) ? [] : restrictionsOf(operations.filter((rule) => !holds(rule)));
  return {
    ...profile,
    runs: runs && Object.assign({}, runs, ...(runs.byVersion ?? []).filter(holds)),
    health: profile.health?.filter(holds),
    mentions: profile.mentions?.filter(holds),
    screens: screens.filter(holds).map((screen) => ({ ...screen, operations: screen.operations?.filter(holds) })),
    operations: [...doubted, ...operations.filter(holds)],
  };
}

/** The path of the interface that an address is in. It is empty for the console's plain one. */
export function uiPathOf(profile: Profile | undefined, base: string, url: string): string {
  const isBelow = (path: string): boolean => `${url.replace(/[?#].*/, '')}/`.startsWith(`${base}${path}/`);
  return profile?.uiPaths?.find(isBelow) ?? '';
}

/** The profile with its screens in one of the console's interfaces. */
export function profileIn(profile: AppliedProfile, uiPath: string): AppliedProfile {
  const moved = (screen: Screen): Screen => ({ ...screen, path: uiPath + screen.path });
  return {
    ...profile,
    screens: profile.screens.map(moved),
    projectScreens: profile.projectScreens?.map(moved),
    refreshVia: profile.refreshVia && uiPath + profile.refreshVia,
  };
}

/** The same screen in the interface that is open. One interface's router cannot show the other's addresses. */
export function inOpenUi(profile: Profile | undefined, base: string, url: string, pageUrl: string): string {
  if (!profile?.uiPaths || !url.startsWith(base)) return url;
  return base + uiPathOf(profile, base, pageUrl) + url.slice(base.length + uiPathOf(profile, base, url).length);
}
