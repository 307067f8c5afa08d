import type { CardItem } from '../domain/card.ts';
import type { Connection, Effect } from '../domain/effect.ts';
import { Failure, needsSignIn, toProblem } from '../domain/failure.ts';
import type { Journal, OpenCall } from '../domain/journal.ts';
import type { PreparedEffect, ToolResult } from '../domain/tool.ts';
import { judge } from './policy.ts';

export interface Passage extends PreparedEffect {
  open: OpenCall;
  /** Stores the call's result. */
  settle(result: ToolResult): Promise<void>;
}

export interface Gate {
  /** Settles each passage or puts it on one card. The passages are all reads, or all writes. */
  pass(passages: readonly Passage[], journal: Journal, signal: AbortSignal): Promise<void>;
}

export interface GateOptions {
  connections: readonly Connection[];
  person: string;
}

export function createGate({ connections, person }: GateOptions): Gate {
  function connectionFor({ connectionId }: Effect): Connection {
    const connection = connections.find(({ id }) => id === connectionId);
    if (!connection) throw new Failure('refused', 'This conversation cannot reach that connection.');
    return connection;
  }

  async function admit(passage: Passage, journal: Journal, signal: AbortSignal): Promise<ToolResult | CardItem> {
    const { effect, open } = passage;
    const connection = connectionFor(effect);
    const verdict = judge(effect, await connection.writeMode());
    if (verdict.kind === 'refuse') throw new Failure('refused', verdict.reason);
    const approved =
      open.asked?.decision?.kind === 'approve' && JSON.stringify(open.asked.item.effect) === JSON.stringify(effect);
    if (verdict.kind === 'ask' && !approved) {
      return {
        callId: open.call.id,
        effect,
        preview: await connection.preview(effect, (one) => connection.send(one, signal)),
      };
    }
    if (effect.access !== 'read') {
      if ((await connection.identify()).person !== person) {
        throw new Failure('person_changed', 'Someone else is signed in now.');
      }
      await journal.append({ type: 'write_sent', callId: open.call.id, title: effect.title });
    }
    return passage.present(await connection.send(effect, signal));
  }

  return {
    async pass(passages, journal, signal) {
      const items: CardItem[] = [];
      for (const passage of passages) {
        signal.throwIfAborted();
        const admitted = await admit(passage, journal, signal).catch((error): ToolResult => {
          const problem = toProblem(error);
          if (signal.aborted || needsSignIn(problem)) throw error;
          return { status: 'failed', title: passage.effect.title, output: problem.message };
        });
        if ('effect' in admitted) items.push(admitted);
        else await passage.settle(admitted);
      }
      if (items.length > 0) await journal.append({ type: 'card_raised', card: { id: crypto.randomUUID(), items } });
    },
  };
}
