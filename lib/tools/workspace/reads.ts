import { type Call, type ConsoleRead, patiently } from '../../catalog/pages/follow-pages.ts';
import { type Paging, pagingOf, withLargePages } from '../../catalog/pages/next-page.ts';
import type { Reach } from '../../connections/console/calls/boundaries.ts';
import { consoleEffect } from '../../connections/console/calls/console-effect.ts';
import { prepareCall, requireOperation } from '../../connections/console/calls/prepare-call.ts';
import type { Effect, GateRead } from '../../domain/effect.ts';
import { z } from '../../domain/zod.ts';
import type { CallArguments } from '../../openapi/operation.ts';
import type { GivenCall } from '../../workspace/runs/console-runs.ts';
import type { ToolContext } from '../define-tool.ts';

/** Declared as a bare object, since `call_read_operation` has already spelt out its fields. */
export function callInput(description: string): z.ZodType<GivenCall> {
  return z
    .unknown()
    .meta({ type: 'object', description })
    .pipe(z.looseObject({ operationId: z.string() }));
}

/** The reads of a step that makes several. Each is checked like a call of the model's own. */
export interface Reads {
  reach: Reach;
  check(given: GivenCall): Call;
  firstPage(given: GivenCall): Call & { paging: Paging };
  effectOf(call: Call): Effect;
  through(gate: GateRead): ConsoleRead;
}

export function readsFor({ session, run, identity }: ToolContext): Reads {
  const reach = { session, project: run.owner.project };
  const effectOf = ({ operation, call }: Call): Effect => consoleEffect(reach, operation, { ...call });
  function check(given: GivenCall): Call {
    const { effect } = prepareCall(reach, 'read', given, identity.role);
    return {
      operation: requireOperation(session, effect.operation),
      call: (effect.request as { call: CallArguments }).call,
    };
  }
  return {
    reach,
    check,
    effectOf,
    firstPage(given) {
      const checked = check(given);
      const paging = pagingOf(session.catalog, checked);
      return { ...checked, paging, call: withLargePages(checked.call, paging) };
    },
    through: (gate) => patiently((call) => gate(effectOf(call))),
  };
}
