import { browser } from 'wxt/browser';
import type { Conversation } from '../../domain/conversation.ts';
import type { ConversationEvent } from '../../domain/events.ts';
import type { Installation } from '../../domain/installation.ts';
import type { RunRecord } from '../../domain/run.ts';
import { type News, newsOf } from '../../domain/work/notification.ts';
import { textRedactor } from '../../gate/redact-text.ts';
import { peopleLastSeen } from '../../settings/last-seen.ts';
import { readSettings } from '../../settings/settings.ts';
import { postToWebhook } from '../../settings/webhook.ts';
import { database } from '../../store/database.ts';
import { readConversation } from '../../store/reads.ts';
import { requireInstallation } from '../seat.ts';
import { countOnBadge } from './badge.ts';

const LONG_MS = 60_000;
/** Time for a panel that shows the conversation to mark it as read. */
const GLANCE_MS = 1000;

interface Occasion {
  news: News;
  run: RunRecord;
  conversation: Conversation;
  installation: Installation;
}

function isLongWork({ at }: ConversationEvent, run: RunRecord, { work }: Conversation): boolean {
  return at - run.startedAt >= LONG_MS || run.parentRunId !== undefined || work?.goal?.runId === run.id;
}

async function showInBrowser({ news, run, conversation: { id, title }, installation }: Occasion): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, GLANCE_MS));
  const [now, people] = await Promise.all([readConversation(id), peopleLastSeen()]);
  const isInFront = (await browser.windows.getAll()).some(({ focused }) => focused);
  const isAnotherPerson = (people.get(installation.id) ?? run.owner.person) !== run.owner.person;
  if (!now || (!now.unread && isInFront) || isAnotherPerson) return;
  await browser.notifications.create(id, {
    type: 'basic',
    iconUrl: browser.runtime.getURL('/icon/128.png'),
    title: `${news.headline} · ${installation.name}`,
    message: title,
  });
}

/** Chat services read `text`, in which angle brackets and @ could mention people or forge a link. */
function inert(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('@', '@\u200B');
}

function sendToWebhook({ news, run, conversation, installation }: Occasion): Promise<void> {
  const title = textRedactor()(conversation.title);
  return postToWebhook({
    event: news.event,
    status: news.status,
    title,
    installation: installation.name,
    url: installation.id,
    conversationId: conversation.id,
    runId: run.id,
    at: new Date(run.updatedAt).toISOString(),
    text: inert(`${news.headline} on ${installation.name}: ${title}`),
  });
}

/** Tells the person, in the ways that they chose, when long work finishes, waits or stops. */
export async function notify(event: ConversationEvent): Promise<void> {
  const news = newsOf(event);
  if (!news) return;
  const [run, conversation] = await Promise.all([
    database.runs.get(event.runId),
    readConversation(event.conversationId),
  ]);
  if (!run || !conversation || !isLongWork(event, run, conversation)) return;
  const [settings, installation] = await Promise.all([readSettings(), requireInstallation(run.owner.installationId)]);
  const occasion = { news, run, conversation, installation };
  await Promise.all([
    countOnBadge(conversation.id),
    settings.notifyInBrowser && showInBrowser(occasion),
    settings.notifyByWebhook && sendToWebhook(occasion),
  ]);
}
