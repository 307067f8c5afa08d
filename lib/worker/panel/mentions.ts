import { dataOf, firstPage } from '../../catalog/pages/follow-pages.ts';
import { findList } from '../../catalog/results/find-list.ts';
import { openConsole } from '../../connections/console/connection.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { closestMentions, type FoundMentions, type Mention } from '../../domain/mention.ts';
import { holdsPlaceholder } from '../../domain/secrets.ts';
import { openChannel } from '../../gate/channel.ts';
import type { MentionKind } from '../../profiles/schema/mentions.ts';
import { addressWithQuery, matchScreen } from '../../profiles/screens.ts';
import { asText, fillValue } from '../../profiles/template.ts';
import { type Fetch, fetchRead } from '../../workspace/runs/console-runs.ts';
import { type Binding, requireInstallation, tabPage } from '../console-tab.ts';
import { allowOrigin } from '../origin-rules.ts';
import { outletToPerson } from '../outlet.ts';
import { recall } from './tab-memory.ts';

const MAX_MENTIONS = 30;
const MAX_LABEL_LENGTH = 100;
const MAX_ID_LENGTH = 300;
const PATIENCE_MS = 15_000;
/** What means itself in a quoted string of any filter language. The rest of what was typed is matched here. */
const INERT = /[\p{L}\p{N}][\p{L}\p{M}\p{N}_.:+/-]*/u;
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

const underway = new Map<number, AbortController>();

/** A name goes into the person's own message, so it is one short line with nothing hidden in it. */
function labelOf(template: string, row: JsonObject): string {
  const words = asText(fillValue(template, row) ?? '').split(UNSEEN);
  const line = words.join(' ').replace(/\s+/g, ' ').trim();
  return line.length > MAX_LABEL_LENGTH ? `${line.slice(0, MAX_LABEL_LENGTH).toWellFormed()}…` : line;
}

function isExact(id: string): boolean {
  return id !== '' && id.length <= MAX_ID_LENGTH && !UNSEEN.test(id) && !holdsPlaceholder(id);
}

function mentionsIn(answer: unknown, { kind, rows, name, detail = '', ids }: MentionKind): Mention[] {
  const listed = rows ? fillValue(rows, answer as JsonObject) : answer;
  return (findList(listed)?.items ?? []).filter(isJsonObject).flatMap((row) => {
    const own = Object.entries(ids).map(([idName, id]) => [idName, asText(fillValue(id, row) ?? '')] as const);
    if (!own.every(([, id]) => isExact(id))) return [];
    return { kind, name: labelOf(name, row), detail: labelOf(detail, row), ids: Object.fromEntries(own) };
  });
}

/** The console's things whose names hold `query`. A tab's next search ends the one before it. */
export async function findMentions(binding: Binding, query: string): Promise<FoundMentions> {
  const search = new AbortController();
  underway.get(binding.tabId)?.abort();
  underway.set(binding.tabId, search);

  const installation = await requireInstallation(binding.installationId);
  const page = tabPage(binding.tabId, installation);
  const [session, { url }, shown] = await Promise.all([
    allowOrigin(installation.apiBase ?? installation.origin).then(() => openConsole(installation, page)),
    page.ask('locate', {}),
    recall(binding, 'owner'),
  ]);
  // Only from here, since opening a console for the first time reads its whole document.
  const signal = AbortSignal.any([search.signal, AbortSignal.timeout(PATIENCE_MS)]);
  const { profile } = session;
  const address = addressWithQuery(url, installation.basePath);
  const screens = profile?.projectScreens ?? profile?.screens ?? [];
  const open = screens.length > 0 ? (matchScreen(screens, address)?.open ?? {}) : session.guessPlace(address).open;
  const project = (profile?.project && open[profile.project.id]) ?? '';
  const connection = { ...session.connect({ project, page }), side: 'own' as const };
  const owner = { installationId: installation.id };
  const { read } = openChannel({ connections: [connection], outlet: outletToPerson(session), owner }, signal);
  const fetch: Fetch = async (given) => {
    const prepared = await connection.prepare(given, 'read', signal);
    const call = profile?.mentions ? prepared : firstPage(prepared);
    return dataOf(await read(call.effect), call);
  };

  const kinds = profile?.mentions ?? session.guessMentions(address, open);
  const facts = { text: INERT.exec(query)?.[0] ?? null, open };
  const unread: FoundMentions['unread'] = [];
  const look = async (kind: MentionKind): Promise<Mention[]> => {
    try {
      return mentionsIn(await fetchRead(kind.list, facts, fetch), kind);
    } catch (error) {
      unread.push({ kind: kind.kind, cause: signal.aborted ? 'The console took too long.' : toProblem(error).message });
      return [];
    }
  };
  // Asked beside the lists and not before them, which would double the wait.
  const [{ person }, ...found] = await Promise.all([session.identify(), ...kinds.map(look)]);
  if (shown && shown.person !== person) throw new Failure('person_changed', 'Someone else is signed in now.');
  const mentions = closestMentions(found.flat(), query).slice(0, MAX_MENTIONS);
  return { mentions, kinds: kinds.map(({ kind }) => kind), unread };
}
