import { phraseOf } from '../words.ts';
import { termsOf } from './terms.ts';

/**
 * What operators say, and what API documents call it. On each line, the words before `>` lead to those after it; with
 * `~` they only hint at them; with neither, each word leads to all the others.
 * `_` joins a phrase. These are words of the trade, never of one product.
 */
const VOCABULARY = `
delete remove destroy erase drop wipe purge
kick_out take_out take_away > delete remove
get_rid clean clean_up cleanup unused dangling stale > prune purge delete clear
revoke uninstall detach unassign evict decommission > delete remove
cancel stop kill abort terminate halt interrupt
cancel stop kill abort terminate retry rerun mark ~ state status
pause suspend disable deactivate freeze
stop turn_off switch_off block ban lock > pause disable
resume unpause continue unfreeze
enable activate turn_on switch_on > enable activate resume unpause
retry rerun re_run again redo replay reprocess > retry rerun reexecute reexecution restart replay clear redeploy backfill
restart reboot bounce recycle
rollback roll_back revert undo restore go_back recover
trigger launch start kick_off execute invoke fire manually > trigger start launch execute dispatch run
create add new make register > create add
edit change modify update rename adjust > update edit patch
scale replicas resize
move migrate transfer
import > migrate upload
copy clone duplicate fork
export download backup back_up dump archive > export download backup archive
test check verify validate works working reach reachable > test check validate health
approve reject sign_off review > approve approval review decision hitl
human human_in_the_loop > hitl approval review manual
assign grant give attach link connect join bind > assign grant attach connect binding mapping
unlock unblock locked_out release free > unlock release reset clear
silence mute snooze suppress
sync refresh reload reconcile
star favorite favourite bookmark pin
promote publish release > publish label deploy
bulk batch mass at_once
how_many number_of total > count stats
compare diff differ difference changed_between changed > compare diff changes
logs output stdout stderr tail > log
audit trail who_changed who_did activity > audit event activity history log change
history versions revisions previous older earlier past > history version revision
attempts retries retried tries > try attempt
health healthy alive heartbeat uptime down online reachable > health status ping
metrics stats statistics usage utilization cpu memory > metrics stats usage
cost spend spent price pricing bill > cost usage price metrics
disk space storage size big > disk usage size storage
error broken failure problem > error fail
failed crashed crashing stuck running pending waiting queued unhealthy degraded ~ state status
stuck blocked waiting depend > dependency
late behind delay overdue slow > late latency duration
result return produce output > output result value
code source yaml definition manifest spec > source file content definition manifest
readme says > content file
settings config configuration preferences options
theme timezone language > preferences settings
environment_variables env > variable config inspect
details describe inspect info > inspect detail
user account people person colleague someone > user member
member membership who_is_in belongs > member membership user
team group
org organization organisation tenant workspace
permission access rights privilege allowed who_can admin owner > permission role access member collaborator
who_am_i whoami myself my_account my_profile > current authenticated me user userinfo
login log_in logged_in signed_in sign_in > login auth session
sso oauth saml oidc identity_provider
token api_key credential secret
certificate cert tls ssl
invite invitation
alert notify notification alarm
whenever alert_me > automation rule trigger
send email mail > send email notification
schedule cron nightly daily weekly every_day every_night recurring > schedule cron
limit quota concurrency
run execution job build
workflow pipeline flow
ci > action workflow pipeline job build
app application
repo repository
project > repository
pr > pull
issue bug ticket
comment note annotation remark
label tag
webhook hook
folder directory
environment endpoint cluster
node host machine server instance
vm > virtual machine
db database
shell command > exec
protect prevent restrict guard > protect rule policy
rate rating score feedback thumbs
license licence
find search look_up lookup filter query
`;

export type Act = 'list' | 'get' | 'create' | 'update' | 'delete' | 'act';

/** One idea in a query: the terms that could express it, each with how sure that is. */
export type Concept = Map<string, number>;

export interface Query {
  concepts: Concept[];
  /** The concepts that say what the query is about, as against what to do with it. */
  topics: Set<Concept>;
  /** How well each kind of operation suits what was asked. */
  suits: Record<Act, number>;
}

const MAX_QUERY_LENGTH = 300;
const SYNONYM_WEIGHT = 0.65;
const HINT_WEIGHT = 0.4;
const PHRASE_WEIGHT = 0.9;
/** Verbs that only say which kind of operation is wanted, which `suits` already weighs. */
const PLAIN_VERBS = new Set(termsOf('get list show see view give make put set new create add update edit change use'));
const PLAIN_VERB_WEIGHT = 0.35;

const suiting = (weights: Partial<Record<Act, number>>, otherwise: number): Record<Act, number> => ({
  ...{ list: otherwise, get: otherwise, create: otherwise, update: otherwise, delete: otherwise, act: otherwise },
  ...weights,
});
const opening = (verbs: string): RegExp =>
  new RegExp(`^(${verbs.trim().split(/\s+/).join('|').replaceAll('_', ' ')})\\b`);

/** The first that fits the query's opening words wins. */
const INTENTS: [RegExp, Record<Act, number>][] = [
  [
    opening('delete remove destroy drop erase wipe purge prune clean get_rid revoke uninstall kick(?!_off)'),
    suiting({ delete: 1, act: 0.7, update: 0.5 }, 0.4),
  ],
  [opening('list which find search how_many all'), suiting({ list: 1, get: 0.8 }, 0.4)],
  [
    opening('what who why when where how is are am was were does did has show get read view see describe inspect'),
    suiting({ list: 1, get: 1 }, 0.45),
  ],
  [
    opening('create new add register make_a set_up open_an? file save store write invite leave'),
    suiting({ create: 1, act: 0.75, update: 0.75 }, 0.4),
  ],
  [
    opening(
      'edit change update modify rename set make mark raise lower increase decrease close reopen turn switch keep scale',
    ),
    suiting({ update: 1, act: 0.8, create: 0.55 }, 0.4),
  ],
  [
    opening('cancel stop kill abort terminate unassign detach unlock clear'),
    suiting({ act: 1, delete: 0.95, update: 0.9, create: 0.6 }, 0.45),
  ],
  [
    opening('assign grant give put allow run kick_off trigger launch start'),
    suiting({ act: 1, create: 1, update: 0.9 }, 0.45),
  ],
  [
    opening(`pause unpause resume continue suspend enable disable activate deactivate
      restart bounce reboot retry rerun reprocess replay execute deploy redeploy roll rollback revert
      undo restore approve reject attach connect disconnect move merge sync import send share
      lock block prevent reset free drain promote publish install upgrade silence mute alert notify`),
    suiting({ act: 1, update: 0.95, create: 0.85, delete: 0.7 }, 0.45),
  ],
];
const UNKNOWN_INTENT = suiting({ list: 1, get: 0.9, delete: 0.55 }, 0.7);
const COURTESY = /^(please |can you |could you |how (do|can) i |how to |i (want|need) to )+/;

const RULES = VOCABULARY.trim()
  .split('\n')
  .map((line) => {
    const [said = '', meant = said] = line.split(/[>~]/);
    const triggers = said.trim().split(' ');
    return {
      weight: line.includes('~') ? HINT_WEIGHT : SYNONYM_WEIGHT,
      terms: new Set(triggers.filter((word) => !word.includes('_')).flatMap(termsOf)),
      phrases: triggers.filter((word) => word.includes('_')).map(phraseOf),
      meanings: meant.split(' ').flatMap((word) => (word.includes('_') ? [] : termsOf(word))),
    };
  });

const weighed = (terms: string[], weight: number): [string, number][] => terms.map((term) => [term, weight]);

export function parseQuery(text: string): Query {
  const start = text.slice(0, MAX_QUERY_LENGTH);
  const phrase = phraseOf(start).replace(COURTESY, '');
  const terms = [...new Set(termsOf(phrase))];
  const fromWords = terms.map((term): Concept => {
    const weight = PLAIN_VERBS.has(term) ? PLAIN_VERB_WEIGHT : 1;
    const meanings = RULES.filter((rule) => rule.terms.has(term)).flatMap((rule) =>
      weighed(rule.meanings, weight * rule.weight),
    );
    return new Map([...meanings.sort(([, a], [, b]) => a - b), [term, weight]]);
  });
  // "Turn this schedule off" holds "turn off".
  const says = (words: string): boolean =>
    new RegExp(`\\b${words.replace(/ (?=o(n|ff|ut)$|up$|back$)/, '( \\w+){0,3} ')}\\b`).test(phrase);
  const fromPhrases = RULES.filter(({ phrases }) => phrases.some(says)).map(
    ({ meanings }): Concept => new Map(weighed(meanings, PHRASE_WEIGHT)),
  );
  return {
    concepts: [...fromWords, ...fromPhrases],
    topics: new Set([...fromWords.filter((_, at) => !PLAIN_VERBS.has(terms[at] ?? '')), ...fromPhrases]),
    suits: INTENTS.find(([pattern]) => pattern.test(phrase))?.[1] ?? UNKNOWN_INTENT,
  };
}
