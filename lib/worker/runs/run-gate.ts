import { consoleConnection } from '../../connections/console/calls/connection.ts';
import { screenConnection } from '../../connections/screen/connection.ts';
import type { Run } from '../../domain/run.ts';
import { createGate, type Gate } from '../../gate/gate.ts';
import type { Seat } from '../seat.ts';

/** The gate over everything that this run may reach. */
export function gateFor(run: Run, { session, page }: Seat): Gate {
  return createGate({ connections: [consoleConnection(session), screenConnection(page)], person: run.owner.person });
}
