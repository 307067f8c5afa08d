import type { ConversationEvent } from '../../domain/events.ts';
import type { Handover } from '../../domain/handover.ts';
import type { Brief } from '../../domain/work/events.ts';
import { NO_WORK, workAfter } from '../../domain/work/work.ts';
import { literal } from '../panel/history/literal.ts';
import type { Milestone, WaitEntry } from '../panel/thread/entries.ts';
import { GOAL_LABELS, stepsOf } from './wording.ts';

const inline = (text: string): string => literal(text.trim().replace(/\s+/g, ' '));
const numbered = (lines: readonly string[]): string =>
  lines.map((line, index) => `${index + 1}. ${inline(line)}`).join('\n');

export function citedSteps(events: readonly ConversationEvent[]): Set<number> {
  return new Set(
    events.flatMap((event) => {
      if (event.type === 'goal_noted') return event.evidence;
      return event.type === 'brief_written' ? event.brief.evidence.map(({ step }) => step) : [];
    }),
  );
}

export function subAgentLine({ task, status }: { task: string; status: string }): string {
  return `- Sub-agent: ${inline(task)} (${status})`;
}

export function noteLine({ note, evidence }: { note: string; evidence: number[] }): string {
  return `- Noted: ${inline(note)}${evidence.length > 0 ? ` (step ${evidence.join(', ')})` : ''}`;
}

/** Each quote names its step, and says what that step was where `events` holds it. */
export function briefToMarkdown(brief: Brief, events: readonly ConversationEvent[], level = '#'): string {
  const evidence = brief.evidence.map(({ quote, step }) => {
    const source = events.find(({ seq }) => seq === step);
    return `- "${inline(quote)}" (step ${step}${source?.type === 'tool_step' ? `: ${inline(source.result.title)}` : ''})`;
  });
  const sections = {
    Options: numbered(brief.options),
    Evidence: evidence.join('\n'),
    Recommendation: literal(brief.recommendation.trim()),
  };
  const blocks = Object.entries(sections).map(([title, text]) => `${level}# ${title}\n\n${text || 'None'}`);
  return [`${level} Decision brief: ${inline(brief.question)}`, ...blocks].join('\n\n');
}

export const clockTime = (at: number): string =>
  new Date(at).toLocaleString(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

export function handoverToMarkdown({ title, notes, sections }: Handover, level = '#'): string {
  const blocks = sections.flatMap(({ heading, total, lines }) => {
    const items = lines.map(({ text, at, url, conversation }) => {
      const address = url && /^https?:[^\s<>]+$/.test(url) && `<${url}>`;
      const place = conversation && `(in “${inline(conversation.title)}”)`;
      return ['-', at !== undefined && `${clockTime(at)}:`, inline(text), address, place].filter(Boolean).join(' ');
    });
    if (total > lines.length) items.push(`- ${total - lines.length} older ones are left out.`);
    return [`${level}# ${inline(heading)}`, items.join('\n') || 'None'];
  });
  return [`${level} ${inline(title)}`, inline(notes.join(' ')), ...blocks].filter(Boolean).join('\n\n');
}

export function waitToMarkdown({ wait, answer }: WaitEntry): string {
  const asked =
    wait.kind === 'question'
      ? [`**Question:** ${inline(wait.question)}`, numbered(wait.choices)]
      : [`**Plan, ${answer?.steps ? 'approved' : 'not approved'}**`, numbered(stepsOf(wait.steps, answer))];
  return [...asked, answer?.text && `**You:** ${inline(answer.text)}`].filter(Boolean).join('\n\n');
}

export function milestoneToMarkdown(event: Milestone, events: readonly ConversationEvent[]): string {
  switch (event.type) {
    case 'compacted':
      return '*Earlier turns were summarised here.*';
    case 'goal_set':
      return `**Goal:** ${inline(event.objective)}`;
    case 'goal_round_started':
      return '*Next round.*';
    case 'goal_judged':
      return `**Judge, ${event.met ? 'met' : 'not met'}:** ${inline(event.reason)}`;
    case 'brief_written':
      return briefToMarkdown(event.brief, events, '###');
  }
}

/** Where the plan and the goal stand at the end. */
export function standingToMarkdown(events: readonly ConversationEvent[]): string[] {
  const { plan, goal } = events.reduce(workAfter, NO_WORK);
  const checklist = plan?.map(({ text, done }) => `- [${done ? 'x' : ' '}] ${inline(text)}`).join('\n');
  const spent = goal && `Round ${goal.round} of ${goal.roundLimit}, ${goal.tokensUsed.toLocaleString('en')} tokens.`;
  return [
    ...(checklist ? ['## Plan', checklist] : []),
    ...(goal && spent ? [`## ${GOAL_LABELS[goal.status]}`, inline(goal.objective), spent] : []),
  ];
}
