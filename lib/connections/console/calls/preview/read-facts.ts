import { type Facts, factsOf } from '../template.ts';
import { callFrom, lookUp, type Subject, withoutNulls } from './subject.ts';
import { targetRead } from './target.ts';

/** Runs one part of a preview. A part that fails gives nothing, and the card says why. */
export type Attempt = <Value>(work: () => Value | Promise<Value>) => Promise<Value | undefined>;

export async function readFacts(subject: Subject, attempt: Attempt): Promise<{ facts: Facts; isUpdated: boolean }> {
  const facts = factsOf(subject.call);
  const listed = Object.entries(subject.rule.reads ?? {});
  const reads = subject.rule.reads?.target ? listed : [['target', undefined] as const, ...listed];
  let isUpdated = false;
  for (const [name, template] of reads) {
    const found = await attempt(async () => {
      const wanted = name === 'target' ? targetRead(subject, facts) : template && callFrom(subject, template, facts);
      // A read by an id that the call does not give, or that an earlier read did not find, has nothing to find.
      if (!wanted || Object.values(wanted.call.parameters?.path ?? {}).includes(null)) return undefined;
      const outcome = await lookUp(subject, {
        ...wanted,
        call: { ...wanted.call, body: withoutNulls(wanted.call.body) },
      });
      const mayCreate = subject.operation.method === 'PUT' || (subject.operation.method === 'POST' && template);
      if (name === 'target' && !outcome && !mayCreate) throw new Error('The console has no such thing (HTTP 404).');
      isUpdated ||= 'isUpdated' in wanted && wanted.isUpdated === true;
      return outcome?.data;
    });
    facts[name] = found ?? null;
  }
  return { facts, isUpdated };
}
