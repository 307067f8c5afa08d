import type { JsonObject } from '../../domain/json.ts';
import { actionsIn } from './payload.ts';
import { holding, startingWith, type Unclassified, type Wording } from './wording.ts';

/** Verbs that are seldom anything else, so that they count wherever they stand. */
const DESTROYING = `delete remove destroy purge prune erase wipe truncate flush evict eviction expunge revoke invalidate cancel
  abort kill terminate clear reset uninstall deregister unregister deprovision decommission discard clean_up teardown`;
/** Hard to take back, or costly. In a read these are nouns: "deploy keys", "backfill", "merge status". */
const WEIGHTY = `stop shut_down restart reboot power_off drain drop leave disconnect detach disable deactivate suspend ban
  expire archive trash roll_back revert restore overwrite replace force rotate regenerate merge transfer migrate upgrade
  downgrade promote failover scale deploy redeploy provision publish rollout backfill train retrain fine_tune evaluate
  replay rerun exec gc garbage_collect set_state set_status change_status change_state mark_failed mark_success
  halt interrupt reimage rebuild reindex vacuum cordon unlink refund factory_defaults`;
const CHANGING = `create add update set edit modify put save insert upsert write import submit send start trigger
  launch execute enable activate pause unpause resume retry approve reject accept assign register install sync refresh
  reload apply move rename copy lock unlock toggle increment decrement acquire claim consume ack acknowledge mark
  enqueue requeue generate renew confirm verify unsubscribe close reopen unban unblock silence mute unmute bust`;
const READING = `get list read fetch retrieve return show view find search filter count paginate lookup look_up browse
  describe inspect render preview validate lint compare calculate autocomplete`;

const DESTROYS = holding(DESTROYING);
const CONFIRMS = holding(`${DESTROYING} ${WEIGHTY}`);
const CHANGES = holding(`${DESTROYING} ${WEIGHTY} ${CHANGING}`);
const LEADS_DESTROYING = startingWith(DESTROYING);
const LEADS_CONFIRMING = startingWith(`${DESTROYING} ${WEIGHTY}`);
const LEADS_CHANGING = startingWith(`${DESTROYING} ${WEIGHTY} ${CHANGING} run request`);
const LEADS_READING = startingWith(READING);
const LEADS_LOOKING = startingWith(`${READING} check download export query whether`);
const READ_SEGMENT =
  /^(filter|search|count|list|paginate|lookup|find|validate|preview|autocomplete)\b|\b(search|count|history|diff|preview)$/;
const DRY_RUN = /\bdry ?run$/;
const LAUNCHED = /\b(backfills?|evals?|evaluations?|trainings?|fine ?tun\w+|rollouts?)( (\w+ )?(runs?|jobs?))?$/;
const SAYS_IT_LAUNCHES = /^(launch|start|run|trigger)\w* (\w+ ){0,3}(eval|train|backfill|fine ?tun)/;
/** Fetching work for a worker usually claims it. */
const HANDS_OUT_WORK = /\b(poll\w*|lease|dequeue|workers?|runners?|agents?|queue)\b/i;
const AND_DESTROYS = new RegExp(`\\b(and|or|then) ${DESTROYS.source}`);
const AND_CHANGES = new RegExp(`\\b(and|or|then) ${CHANGES.source}`);

/** For a GET: whether its wording shows that it destroys or changes something all the same. */
export function effectOfGet({ last, sentence, name, endsInId }: Wording): 'confirm' | 'write' | undefined {
  const [firstWord = '', lastWord = firstWord] = [last.split(' ')[0], last.split(' ').at(-1)];
  const saysRead = LEADS_LOOKING.test(sentence) || (!sentence && LEADS_LOOKING.test(name));
  if (DESTROYS.test(lastWord) || LEADS_DESTROYING.test(sentence)) return 'confirm';
  // What stands behind a proxy is not in the document.
  if (last === 'proxy') return 'write';
  if (saysRead) return AND_CHANGES.test(sentence) ? 'write' : undefined;
  if (DESTROYS.test(firstWord) || LEADS_DESTROYING.test(name)) return 'confirm';
  // A generated name such as "run_list" starts with its resource, which may look like a verb.
  if (/\b(get|list|retrieve|read|inspect)$/.test(name) && !LEADS_CHANGING.test(sentence)) return undefined;
  if (CONFIRMS.test(lastWord) || LEADS_CONFIRMING.test(sentence)) return 'confirm';
  const mayLaunch = !sentence && !endsInId && /^(run|build|now)$/.test(last);
  return mayLaunch || CHANGES.test(lastWord) || LEADS_CHANGING.test(sentence) ? 'write' : undefined;
}

/** For any other method: whether its path or its words say that it only reads, and nothing says otherwise. */
export function onlyReads({ method, description, response }: Unclassified, wording: Wording): boolean {
  const { segments, last, sentence, name, endsInId } = wording;
  if (method !== 'DELETE' && DRY_RUN.test(last) && !endsInId) return true;
  if (method !== 'POST') return false;
  const isContradicted =
    CHANGES.test(last) ||
    LEADS_CHANGING.test(sentence) ||
    CHANGES.test(name) ||
    AND_CHANGES.test(sentence) ||
    DESTROYS.test(segments.join(' '));
  if (isContradicted) return false;
  // "POST /messages/{id}/read" marks as read, and a free query may be SQL.
  if (/\b(read|sql|graphql|proxy)$/.test(last)) return false;
  if (READ_SEGMENT.test(last)) return true;
  // Summaries get copied between operations, so they count only where something comes back.
  if (!response || HANDS_OUT_WORK.test(description)) return false;
  return LEADS_READING.test(sentence) || /^\s*(query (for|the)|get)\b/i.test(description);
}

/** For a write: whether it destroys, launches something costly or is otherwise hard to take back. */
export function isWeighty({ method, body }: Unclassified, wording: Wording, document: JsonObject): boolean {
  const { segments, last, sentence, name, endsInId } = wording;
  return (
    CONFIRMS.test(last) ||
    LEADS_CONFIRMING.test(sentence) ||
    DESTROYS.test(`${segments.join(' ')} ${name}`) ||
    AND_DESTROYS.test(sentence) ||
    /^(state|status)$/.test(last) ||
    segments.includes('proxy') ||
    (method === 'POST' && !endsInId && LAUNCHED.test(segments.slice(-2).join(' '))) ||
    [sentence, name].some((words) => SAYS_IT_LAUNCHES.test(words)) ||
    actionsIn(document, body?.schema).some((action) => CONFIRMS.test(action))
  );
}
