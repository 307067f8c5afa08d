import type { OperationSummary } from './operation.ts';
import { phraseOf } from './words.ts';

/** What an operation calls itself, each part as lower-case words between single spaces. */
export interface Wording {
  /** The names that lead to it, such as a path's fixed segments. */
  segments: string[];
  /** The last fixed segment, which names the act or the thing. */
  last: string;
  /** Whether it names one thing, as a path does that ends in an id. */
  endsInId: boolean;
  /** The summary, or else the description's first sentence. */
  sentence: string;
  /** The operation's id, when it has one of its own. */
  name: string;
}

const SENTENCE_LENGTH = 160;
/** Segments that say how things are chosen or returned, and nothing of the act. */
const QUALIFIER = /^(v|json|by \w+|bulk|batch|all|)$/;
const PREAMBLE = /^((this|the) (endpoint|method|api|operation|call) (will |is used to |allows \w+ to )?|bulk |batch )/;

export function wordingOf(
  { id, route, summary, description }: Omit<OperationSummary, 'access'>,
  names: string[],
  endsInId = false,
): Wording {
  const segments = names.map((name) => phraseOf(name)).filter(Boolean);
  const [sentence = ''] = (summary || description)
    .trim()
    .slice(0, SENTENCE_LENGTH)
    .split(/\.\s|\n/);
  return {
    segments,
    last: segments.findLast((segment) => !QUALIFIER.test(segment)) ?? '',
    endsInId,
    sentence: phraseOf(sentence).replace(PREAMBLE, ''),
    name: id === route ? '' : phraseOf(id.replace(/^\w+Service_/, '')),
  };
}

const inflected = (verbs: string): string => `(${verbs.trim().split(/\s+/).join('|').replaceAll('_', ' ?')})(e?s)?`;

/** Matches a phrase that starts with one of the verbs. In a verb, `_` stands for an optional space. */
export const startingWith = (verbs: string): RegExp => new RegExp(`^${inflected(verbs)}\\b`);

/** Matches a phrase that holds one of the words exactly: "cancel", but neither "cancels" nor "cancelled". */
export const holding = (words: string): RegExp =>
  new RegExp(`\\b(${words.trim().split(/\s+/).join('|').replaceAll('_', ' ?')})\\b`);

/** Verbs that are seldom anything else, so that they count wherever they stand. */
export const DESTROYING = `delete remove destroy purge prune erase wipe truncate flush evict eviction expunge revoke invalidate cancel
  abort kill terminate clear reset uninstall deregister unregister deprovision decommission discard clean_up teardown`;
/** Hard to take back, or costly. In a read these are nouns: "deploy keys", "backfill", "merge status". */
export const WEIGHTY = `stop shut_down restart reboot power_off drain drop leave disconnect detach disable deactivate suspend ban
  expire archive trash roll_back revert restore overwrite replace force rotate regenerate merge transfer migrate upgrade
  downgrade promote failover scale deploy redeploy provision publish rollout backfill train retrain fine_tune evaluate
  replay rerun exec gc garbage_collect set_state set_status change_status change_state mark_failed mark_success
  halt interrupt reimage rebuild reindex vacuum cordon unlink refund factory_defaults`;
export const CHANGING = `create add update set edit modify put save insert upsert write import submit send start trigger
  launch execute enable activate pause unpause resume retry approve reject accept assign register install sync refresh
  reload apply move rename copy lock unlock toggle increment decrement acquire claim consume ack acknowledge mark
  enqueue requeue generate renew confirm verify unsubscribe close reopen unban unblock silence mute unmute bust`;
export const SIGN_IN = 'log_in log_out log_off sign_in sign_out sign_up authenticate impersonate impersonation';
export const BILLING = holding('billing payment_methods? checkout_sessions? credit_cards?');
