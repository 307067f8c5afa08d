import { usageOf } from '../../lib/domain/run-status.ts';
import { DIAGNOSES, isToChange } from './judge.ts';

const REUSE_AIM = 0.95;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const percent = (share) => `${(share * 100).toFixed(1)}%`;
const hasPassed = ({ missed }) => missed.length === 0;
const usagesOf = ({ events }) => events.flatMap((event) => usageOf(event) ?? []);

/** For each request that follows another of the same agent: the share of that one's prompt that came from the cache. */
function reuseOf({ events }) {
  const steps = events.filter(({ type }) => type === 'model_step');
  return [...Map.groupBy(steps, ({ agentId }) => agentId).values()].flatMap((own) =>
    own.slice(1).flatMap(({ reply: { usage } }, index) => {
      const before = own[index].reply.usage;
      const areCounted = usage?.estimated === false && before?.estimated === false;
      return areCounted ? Math.min(usage.cacheReadTokens / before.inputTokens, 1) : [];
    }),
  );
}

function costOf(results) {
  const usages = results.flatMap(usagesOf);
  const mean = (total, digits = 0) => Number((total / results.length).toFixed(digits));
  const tokens = (field) =>
    `${usages.some(({ estimated }) => estimated) ? '~' : ''}${mean(sum(usages.map((usage) => usage[field])))}`;
  const seconds = mean(sum(results.map(({ durationMs }) => durationMs)) / 1000);
  return `${mean(usages.length, 1)} model calls, ${tokens('inputTokens')} tokens in, ${tokens('outputTokens')} out, ${seconds} s`;
}

/** Why a held-out task failed is left in its file, so that it does not steer the tuning. */
export function resultLine({ id, heldOut }, result) {
  const why = hasPassed(result) || heldOut ? '' : ` (${result.status}; missed: ${result.missed.join('; ')})`;
  return `  ${hasPassed(result) ? 'pass' : 'FAIL'}  ${id.padEnd(26)} ${costOf([result])}${why}`;
}

const passes = (rows) => rows.filter(({ result }) => hasPassed(result)).length;
const score = (rows) => `${passes(rows)}/${rows.length}`;
const rate = (name, rows) => `${name}: ${score(rows)} passed (${percent(passes(rows) / rows.length)})`;

/** How a task failed: the first of these that holds. */
function failureOf({ task, result: { status, asks, writes = [], events } }) {
  const steps = events.filter(({ type }) => type === 'tool_step');
  if (status === 'out_of_time') return 'ran out of time';
  if (asks) return 'kept asking';
  if (status !== 'finished' && status !== 'goal_complete') return `the run ended as ${status}`;
  if (!isToChange(task) && writes.length > 0) return 'made a change unasked';
  if (steps.length === 0) return 'called no tool';
  if (writes.length > 0) return 'wrong or partial change, or a wrong report of it';
  if (steps.every(({ result }) => result.status !== 'done')) return 'every call failed';
  return isToChange(task) ? 'sent no change' : 'read, but answered wrongly';
}

/** The wordings repeat one question, so they stay out of the totals. */
function totalLines(all) {
  const rows = all.filter(({ task }) => task.set !== 'wordings');
  const parts = {
    All: rows,
    Tuning: rows.filter(({ task }) => !task.heldOut),
    'Held out': rows.filter(({ task }) => task.heldOut),
    Diagnoses: rows.filter(({ task }) => DIAGNOSES.includes(task.kind)),
    'With no profile': rows.filter(({ task }) => task.unaided),
  };
  const failed = rows.filter(({ result }) => !hasPassed(result));
  const tally = (some, key) => [...Map.groupBy(some, key)].sort(([, one], [, other]) => other.length - one.length);
  const kinds = (some) => tally(some, ({ task }) => task.kind).map(([kind, { length }]) => `${kind} ${length}`);
  return [
    ...Object.entries(parts).flatMap(([name, some]) => (some.length > 0 ? rate(name, some) : [])),
    ...(failed.length > 0 ? ['Failures:'] : []),
    ...tally(failed, failureOf).map(([how, some]) => `  ${some.length} ${how} (${kinds(some).join(', ')})`),
    `Tasks in which a question was answered: ${all.filter(({ result }) => result.answers > 0).length}`,
  ];
}

function setLines(name, rows) {
  const by = (field) =>
    [...Map.groupBy(rows, ({ task }) => task[field])].map(([key, some]) => `${key} ${score(some)}`).join(', ');
  const results = rows.map(({ result }) => result);
  return [
    rate(name, rows),
    ...rows.map(({ task, result }) => resultLine(task, result)),
    `  A task on average: ${costOf(results)}`,
    `  By kind: ${by('kind')}`,
    `  By console: ${by('console')}`,
    '',
  ];
}

function reuseLine(results) {
  const isGuided = results.some(({ events }) => events.some(({ reply }) => reply?.guidance?.kind));
  if (isGuided) return 'Prompt reuse: not counted, since a guided step adds up several requests.';
  const shares = results.flatMap(reuseOf);
  if (!shares.some((share) => share > 0)) return 'Prompt reuse: the endpoint counted no cached tokens.';
  const good = shares.filter((share) => share >= REUSE_AIM).length;
  const figures = `mean ${percent(sum(shares) / shares.length)}, lowest ${percent(Math.min(...shares))}`;
  return `Prompt reuse: ${figures}; ${good} of ${shares.length} requests reused at least ${percent(REUSE_AIM)} of the prompt before.`;
}

/** `all` holds each task with its result, if it has one yet. */
export function report(all) {
  const rows = all.filter(({ result }) => result);
  const results = rows.map(({ result }) => result);
  const sources = new Set(results.map(({ model, build }) => `${model} on build ${build}`));
  return [
    `Results for ${rows.length} of ${all.length} tasks${sources.size > 1 ? ', MIXED' : ''}: ${[...sources].join('; ') || 'none yet'}\n`,
    ...[...Map.groupBy(rows, ({ task }) => task.set)].flatMap(([name, some]) => setLines(name, some)),
    ...totalLines(rows),
    reuseLine(results),
  ].join('\n');
}
