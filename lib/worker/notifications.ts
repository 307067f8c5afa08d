import { liveQuery } from 'dexie';
import { browser } from 'wxt/browser';
import type { Conversation } from '../domain/conversation.ts';
import type { ConversationEvent } from '../domain/events.ts';
import type { Installation } from '../domain/installation.ts';
import { sleep } from '../domain/retry.ts';
import type { RunRecord } from '../domain/run.ts';
import type { Sealed } from '../domain/secrets.ts';
import type { Finding } from '../domain/shift.ts';
import { type News, newsOf } from '../domain/work/notification.ts';
import type { Outlet } from '../gate/outlet.ts';
import { peopleLastSeen, readInstallation } from '../settings/installations.ts';
import { readSettings } from '../settings/settings.ts';
import { postToWebhook } from '../settings/webhook.ts';
import { database } from '../store/database.ts';
import { readConversation, readEvents } from '../store/reads.ts';
import { unreadFindings } from '../store/shift.ts';
import { titleOf } from '../store/writes/append-events.ts';
import { requireInstallation } from './console-tab.ts';
import { openConversation } from './control/open-panel.ts';
import { openFinding } from './inbox/inbox.ts';
import { outletFor } from './outlet.ts';
import { keepAlive } from './runs/keep-alive.ts';
import { onEventStored } from './runs/scheduler.ts';

const PREFIX = 'unread-work:';

async function countOnBadge(conversationId: string): Promise<void> {
  await database.settings.put({ name: PREFIX + conversationId, value: conversationId });
}

async function readCounted(): Promise<{ unread: number; seen: string[]; isOn: boolean }> {
  const ids = (await database.settings.where('name').startsWith(PREFIX).toArray()).map(({ value }) => String(value));
  const conversations = await database.conversations.bulkGet(ids);
  const seen = ids.filter((_id, index) => !conversations[index]?.unread);
  const findings = (await unreadFindings()).map(({ id }) => id);
  const unread = new Set([...ids.filter((id) => !seen.includes(id)), ...findings]).size;
  return { unread, seen, isOn: (await readSettings()).notifyOnBadge };
}

/** Reading or deleting a conversation takes it off the badge, and takes its notification away. */
function followBadge(): void {
  liveQuery(readCounted).subscribe(({ unread, seen, isOn }) => {
    void browser.action.setBadgeText({ text: isOn && unread > 0 ? String(unread) : '' });
    for (const id of seen) {
      void browser.notifications.clear(id);
      void database.settings.delete(PREFIX + id);
    }
  });
}

/** A conversation opens with a run and then its message. */
const OPENING_EVENTS = 2;
const LONG_MS = 60_000;
/** Time for a panel that shows the conversation to mark it as read. */
const GLANCE_MS = 1000;

interface Occasion {
  news: News;
  run: RunRecord;
  conversation: Conversation;
  installation: Installation;
  outlet: Outlet;
}

/** A title that was cut may end in half an address or secret, so it is made again from the whole message. */
async function titleFor({ conversation: { id, title }, outlet }: Occasion): Promise<string> {
  const first = (await readEvents(id, 0, OPENING_EVENTS)).find((event) => event.type === 'message');
  return first && titleOf(first.text) === title ? titleOf(await outlet.admit(first.text)) : outlet.admit(title);
}

/** A notification's id is its conversation's or its finding's. */
function showNotification(id: string, { title, message }: Sealed<{ title: string; message: string }>): Promise<string> {
  const iconUrl = browser.runtime.getURL('/icon/128.png');
  return browser.notifications.create(id, { type: 'basic', iconUrl, title, message });
}

function isLongWork({ at }: ConversationEvent, run: RunRecord, { work }: Conversation): boolean {
  return at - run.startedAt >= LONG_MS || run.parentRunId !== undefined || work?.goal?.runId === run.id;
}

async function showInBrowser(occasion: Occasion): Promise<void> {
  const {
    news,
    run,
    conversation: { id },
    installation,
    outlet,
  } = occasion;
  await sleep(GLANCE_MS);
  const [now, people] = await Promise.all([readConversation(id), peopleLastSeen()]);
  const isInFront = (await browser.windows.getAll()).some(({ focused }) => focused);
  const isAnotherPerson = (people.get(installation.id) ?? run.owner.person) !== run.owner.person;
  if (!now || (!now.unread && isInFront) || isAnotherPerson) return;
  const title = `${news.headline} · ${installation.name}`;
  await showNotification(id, await outlet.seal({ title, message: await titleFor(occasion) }));
}

/** Chat services read `text`, in which markup could mention people or make a link. No escape suits them all. */
function inert(text: string): string {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return escaped.replace(/@|\](?=[([:])|:(?=\/\/)|\bwww(?=\.)/gi, '$&\u200B');
}

async function sendToWebhook(occasion: Occasion): Promise<void> {
  const { news, run, conversation, installation, outlet } = occasion;
  const title = await titleFor(occasion);
  const body = await outlet.seal({
    event: news.event,
    status: news.status,
    title,
    installation: installation.name,
    url: installation.id,
    link: `${installation.id}/`,
    conversationId: conversation.id,
    runId: run.id,
    at: new Date(run.updatedAt).toISOString(),
    text: inert(`${news.headline} on ${installation.name}: ${title}`),
  });
  await postToWebhook(body);
}

/** Tells the person, in the ways that they chose, when long work finishes, waits or stops. */
export async function notify(event: ConversationEvent): Promise<void> {
  const news = newsOf(event);
  if (!news) return;
  const [run, conversation] = await Promise.all([
    database.runs.get(event.runId),
    readConversation(event.conversationId),
  ]);
  // A run that started by itself is told through its finding.
  if (!run || run.dutyId || !conversation || !isLongWork(event, run, conversation)) return;
  const [settings, installation] = await Promise.all([readSettings(), requireInstallation(run.owner.installationId)]);
  const occasion = { news, run, conversation, installation, outlet: outletFor(conversation.id) };
  await Promise.all([
    countOnBadge(conversation.id),
    settings.notifyInBrowser && showInBrowser(occasion),
    settings.notifyByWebhook && sendToWebhook(occasion),
  ]);
}

/** How the id of a finding's notification starts. */
const OF_FINDING = 'finding:';
/** With the time of the finding as it was last told. */
const TOLD = 'told-finding:';
/** For a finding that no run made, since a receiver may count on a status. */
const STATUS_OF_EVENT = { finished: 'finished', waiting: 'paused', stopped: 'failed' } as const;

async function showFinding({ id, owner, title, conversationId }: Finding, name: string, outlet: Outlet): Promise<void> {
  if (conversationId) await sleep(GLANCE_MS);
  const [now, people] = await Promise.all([database.findings.get(id), peopleLastSeen()]);
  if (!now || now.read || (people.get(owner.installationId) ?? owner.person) !== owner.person) return;
  // One that takes the place of another with its id would come without a sign.
  await browser.notifications.clear(OF_FINDING + id);
  await showNotification(OF_FINDING + id, await outlet.seal({ title, message: name }));
}

async function postFinding(finding: Finding, name: string, outlet: Outlet): Promise<void> {
  const { event, owner, conversationId, count, at, url: link = `${owner.installationId}/` } = finding;
  const runs = conversationId ? await database.runs.where({ conversationId }).sortBy('startedAt') : [];
  const run = runs.findLast(({ parentRunId }) => !parentRunId);
  const title = await outlet.admit(finding.title);
  const body = await outlet.seal({
    event,
    status: run?.status ?? STATUS_OF_EVENT[event],
    title,
    installation: name,
    url: owner.installationId,
    link,
    ...(run && { conversationId: run.conversationId, runId: run.id }),
    count,
    at: new Date(at).toISOString(),
    // Code made the link from the profile's screens, so it alone stays live.
    text: `${inert(`${name}: ${title}`)} ${link.replace(/[@<>\]]/g, encodeURIComponent)}`,
  });
  await postToWebhook(body);
}

/** It is noted afterwards: a worker that dies meanwhile makes a second notice, which is better than none. */
async function tell(finding: Finding): Promise<void> {
  const { id, at, owner, conversationId = '' } = finding;
  const [settings, installation] = await Promise.all([readSettings(), readInstallation(owner.installationId)]);
  const [name, outlet] = [installation?.name ?? owner.installationId, outletFor(conversationId)];
  const ways = await Promise.allSettled([
    settings.notifyInBrowser && showFinding(finding, name, outlet),
    settings.notifyByWebhook && postFinding(finding, name, outlet),
  ]);
  for (const way of ways) if (way.status === 'rejected') console.error(way.reason);
  await database.settings.put({ name: TOLD + id, value: at });
}

async function readTold(): Promise<{ findings: Finding[]; told: Map<string, unknown> }> {
  const [findings, rows] = await Promise.all([
    database.findings.toArray(),
    database.settings.where('name').startsWith(TOLD).toArray(),
  ]);
  return { findings, told: new Map(rows.map(({ name, value }) => [name.slice(TOLD.length), value])) };
}

/** A finding is news when it is unread and has a new time. Reading or dismissing it takes its notification away. */
function followFindings(): void {
  const keyOf = ({ id, at }: Finding): string => `${at} ${id}`;
  let beingTold = new Set<string>();
  let wereUnread = new Set<string>();
  liveQuery(readTold).subscribe(({ findings, told }) => {
    const unread = findings.filter(({ read }) => !read);
    const untold = unread.filter(({ id, at }) => told.get(id) !== at);
    for (const finding of untold) if (!beingTold.has(keyOf(finding))) keepAlive(tell(finding)).catch(console.error);
    beingTold = new Set(untold.map(keyOf));
    const unreadIds = new Set(unread.map(({ id }) => id));
    for (const id of wereUnread.difference(unreadIds)) void browser.notifications.clear(OF_FINDING + id);
    wereUnread = unreadIds;
    const gone = new Set(told.keys()).difference(new Set(findings.map(({ id }) => id)));
    if (gone.size > 0) void database.settings.bulkDelete([...gone].map((id) => TOLD + id));
  });
}

function openNotified(id: string): Promise<void> {
  void browser.notifications.clear(id);
  return id.startsWith(OF_FINDING) ? openFinding(id.slice(OF_FINDING.length)) : openConversation(id);
}

export function startNotifications(): void {
  onEventStored((event) => void notify(event).catch(console.error));
  // A notification's id says what it is about, so a click needs nothing that a worker restart could lose.
  browser.notifications.onClicked.addListener((id) => void openNotified(id).catch(console.error));
  followBadge();
  followFindings();
}
