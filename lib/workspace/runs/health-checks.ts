import { phraseOf } from '../../catalog/words.ts';
import type { ConsoleFacts } from '../../connections/integrations.ts';
import { isJsonObject } from '../../domain/json.ts';
import { type Check, listsFailures } from './health.ts';

const MAX_HEALTH_READS = 4;
const HEALTH =
  /^(health(z| ?check)?|status|(location|component|service) statuses|ready|readyz|readiness|livez|liveness)$/;
const SAYS_STATE = /^(status|state|health|healthy|is healthy|ok|up|ready|alive|load status)$/;
const IS_WELL =
  /^(true|ok|up|pass(ed|ing)?|healthy|green|ready|alive|running|serving|available|operational|loaded|online|success)$/i;
const IS_UNWELL =
  /^(false|down|red|yellow|dead|offline|stopped|critical|degraded|unhealthy|unavailable|not.?(ready|serving|ok)|(fail|error|warn).*)$/i;
const MAX_STATUS_DEPTH = 5;

interface Status {
  name: string;
  said: unknown;
  /** Null where it says neither. */
  isWell: boolean | null;
}

function statusOf(name: string, said: unknown): Status {
  return { name, said, isWell: IS_WELL.test(String(said)) || (IS_UNWELL.test(String(said)) ? false : null) };
}

/** Every status in an answer, each named after what holds it. */
function statusesIn(value: unknown, holder: string, depth = 0): Status[] {
  if (depth > MAX_STATUS_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((one) => statusesIn(one, holder, depth + 1));
  // What is not required may be off.
  if (!isJsonObject(value) || value.required === false) return [];
  const label = Object.entries(value).find(
    ([key, one]) => /^(name|component|service|\w*type)$/i.test(key) && typeof one === 'string',
  );
  const name = label ? String(label[1]) : holder;
  return Object.entries(value).flatMap(([key, inner]) => {
    if (typeof inner === 'object' && inner) return statusesIn(inner, phraseOf(key), depth + 1);
    if (SAYS_STATE.test(phraseOf(key))) return statusOf(name, inner);
    // A second status, such as a detailed one, would count the same thing twice.
    if (/ (status|state)$/.test(phraseOf(key)) && 'status' in value) return [];
    const status = statusOf(key === 'message' ? name : phraseOf(key), inner);
    return typeof inner === 'string' && status.isWell !== null ? status : [];
  });
}

const STATUS_CASES: Check['cases'] = [
  { if: 'item.said == `null`', text: '{{item.name}} reports no status', unknown: true },
  { if: 'item.isWell == `null`', text: '{{item.name}} reports "{{item.said}}"', unknown: true },
  { if: 'item.said == `false`', text: '{{item.name}} is not healthy' },
  { if: '!(item.isWell)', text: '{{item.name}} is {{item.said}}' },
];

export const canCheckHealth = (session: ConsoleFacts): boolean =>
  healthChecksOf(session).length > 0 || listsFailures(session);

/** The profile's checks, or else one for each of the catalog's reads of health. */
export function healthChecksOf(session: ConsoleFacts): Check[] {
  if (session.profile?.health) return session.profile.health;
  const whole = 'The console';
  return session
    .plainReads()
    .filter(({ slots, about, health }) => slots.length === 0 && (health || HEALTH.test(about)))
    .slice(0, MAX_HEALTH_READS)
    .map(({ route, about, health }) => ({
      name: (health?.about ?? about).replace(/^./, (first) => first.toUpperCase()),
      read: { route, fields: health?.fields },
      cases: STATUS_CASES,
      itemsIn(answer) {
        const isWord = typeof answer === 'boolean' || (typeof answer === 'string' && answer.length < 40);
        const found = isWord ? [statusOf(whole, String(answer).trim())] : statusesIn(answer, whole);
        return found.length > 0 ? found : [statusOf(whole, null)];
      },
    }));
}
