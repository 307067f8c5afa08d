import type { Call, GivenCall } from '../catalog/operation.ts';
import { clip } from '../catalog/results/fields.ts';
import { findList } from '../catalog/results/find-list.ts';
import { describePaging } from '../catalog/results/paging.ts';
import type { Change, Effect, Outcome } from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import { ownerKey } from '../domain/installation.ts';
import { leavesOf } from '../domain/json.ts';
import { complaintOf } from '../domain/receipt.ts';
import { WATCH_HOURS, type Watcher, watcherDraft } from '../domain/shift.ts';
import { z } from '../domain/zod.ts';
import { type CheckedCondition, checkCondition, parseCondition } from '../long-work/condition.ts';
import { asText } from '../profiles/template.ts';
import { requireRoomFor, saveDuty } from '../settings/duties.ts';
import { changeDuty } from '../store/writes/shift.ts';
import { connectionOf } from './call-arguments.ts';
import { confirmedEffect, type ToolDefinition, withInput } from './define-tool.ts';

const NAME = 'watch';
const title = 'Watch';
const USUAL_SECONDS = 60;
const SUBJECT_LENGTH = 44;
const NAME_LENGTH = 79;
const HOLDS = 'The condition holds already, so you will be told at once.';

const askedSchema = watcherDraft.omit({ kind: true, expiresAt: true });
type Asked = z.infer<typeof askedSchema> & { id: string };

const askedIn = ({ request }: Effect): Asked => request as Asked;

/** Tries a condition on what its read has just answered. Throws why no watcher should be made of them. */
export function checkWatch(until: string, call: Call, outcome: Outcome): CheckedCondition {
  if (outcome.status !== 'done') {
    throw new Failure(
      'bad_input',
      `Nothing is watched, since ${call.effect.operation} answered ${complaintOf(outcome)}`,
    );
  }
  const { holds, doubts } = checkCondition(until, outcome.data);
  const hasMore = describePaging(findList(outcome.data), call.paging, call.arguments, outcome.next) !== undefined;
  return {
    holds,
    doubts: hasMore && !holds ? [...doubts, 'The condition sees only this one page of the list.'] : doubts,
  };
}

function nameOf({ arguments: { parameters }, title: phrase }: Call, until: string, project: string): string {
  const ids = Object.values(parameters?.path ?? {}).filter((id) => id !== project && id !== '~');
  return clip(`${clip(ids.join(' ') || phrase, SUBJECT_LENGTH)}: ${until}`.replace(/\s+/g, ' '), NAME_LENGTH);
}

function periodInWords(seconds: number): string {
  if (seconds === 60) return 'minute';
  return seconds % 60 === 0 ? `${seconds / 60} minutes` : `${seconds} seconds`;
}

function fieldsOf({ read: { operationId, parameters, ...rest }, until, then }: Asked): Change[] {
  const given = [...Object.values(parameters ?? {}).flatMap((place) => leavesOf(place)), ...leavesOf(rest)];
  const lines = given.flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${asText(value)}`));
  return [
    { field: 'Read', after: [operationId, ...lines].join('\n') },
    { field: 'Until', after: until },
    ...(then ? [{ field: 'Then ask', after: then }] : []),
  ];
}

export const watch: ToolDefinition = {
  name: NAME,
  yieldsName: true,
  traits: { running: 'Preparing a watcher', isEvidence: false, isPrivate: false, shownAs: 'change' },
  hints: { role: 'extra' },
  attempt: 'to watch something',
  offer(context) {
    const { operations, pointer, settings, run } = context;
    const { owner } = run;
    if (!settings?.watchers || run.duty) return undefined;
    const place = pointer && { screen: pointer.screen, title: pointer.title, open: pointer.open };
    const check = (read: GivenCall): Promise<Call> => operations.prepare(read, 'read', new AbortController().signal);
    return withInput({
      description: 'Repeat a read until JMESPath holds, tell the person, then run a prompt if given.',
      input: z.looseObject({
        operationId: z.string(),
        parameters: z.unknown().optional().meta({ type: 'object' }),
        body: z.unknown().optional(),
        until: z.string(),
        everySeconds: z.coerce.number().optional(),
        // biome-ignore lint/suspicious/noThenProperty: it is text.
        then: z.string().nullish().meta({ anyOf: undefined, type: 'string' }),
      }),
      async prepare({ until, everySeconds, then, ...given }, signal, { callId }) {
        if (connectionOf(context, given.operationId).other) {
          throw new Failure('refused', 'Only a read of this console can be watched.');
        }
        parseCondition(until);
        // Prepared as a write may be, so that one is refused in these words.
        const call = await operations.prepare(given, 'write', signal);
        const { operation: operationId, access } = call.effect;
        if (access !== 'read')
          throw new Failure('refused', `${operationId} changes something. Only a read can be watched.`);
        const asked = askedSchema.parse({
          name: nameOf(call, until, owner.project),
          read: { operationId, ...call.arguments, ...(given.fields !== undefined && { fields: given.fields }) },
          until,
          everySeconds: everySeconds || USUAL_SECONDS,
          // biome-ignore lint/suspicious/noThenProperty: it is text.
          then: then?.trim() || undefined,
        });
        const request: Asked = { ...asked, id: `${run.id}:${callId}` };
        await requireRoomFor({ id: request.id, kind: 'watcher', owner });
        return {
          effect: confirmedEffect(NAME, title, request),
          present: ({ status, data }) => ({ status, title, output: String(data) }),
        };
      },
      connection: {
        id: NAME,
        writeMode: async () => 'ask',
        async preview(effect, read) {
          const asked = askedIn(effect);
          const call = await check(asked.read);
          const { holds, doubts } = checkWatch(asked.until, call, await read(call.effect));
          const warnings = holds ? [HOLDS] : doubts;
          return {
            kind: 'local',
            sentence: `Look every ${periodInWords(asked.everySeconds)}, and tell you once “${asked.name}” holds.`,
            verb: 'watch',
            changes: fieldsOf(asked),
            warnings,
            consequences: [
              `It looks while this browser is open, with no model call, for up to ${WATCH_HOURS} hours.`,
              ...(asked.then ? ['The prompt runs once, and only reads the console. Any change waits for you.'] : []),
            ],
            async check() {
              await changeDuty<Watcher>({ id: asked.id, kind: 'watcher' }, () =>
                holds ? { nextAt: Date.now() } : { doubts },
              );
              return { outcome: 'done', detail: [`Until ${asked.until}`, ...warnings].join('\n') };
            },
          };
        },
        async send(effect) {
          const asked = askedIn(effect);
          const now = Date.now();
          const expiresAt = now + WATCH_HOURS * 3_600_000;
          const timing = {
            createdAt: now,
            plannedAt: now,
            nextAt: Math.min(now + asked.everySeconds * 1000, expiresAt),
            expiresAt,
          };
          await saveDuty({ kind: 'watcher', owner, ownerKey: ownerKey(owner), ...asked, place, ...timing });
          return { status: 'done', data: 'Code now does the looking. Do not wait or read it again.' };
        },
      },
    });
  },
};
