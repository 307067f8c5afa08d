import { browser } from 'wxt/browser';
import { guardDrafts } from '../../connections/editor/guard-drafts.ts';
import { screenConnection } from '../../connections/screen.ts';
import type { Connection } from '../../domain/effect.ts';
import type { Run } from '../../domain/run.ts';
import { Approvals } from '../../gate/approvals.ts';
import { createGate, type Gate } from '../../gate/gate.ts';
import type { Outlet } from '../../gate/outlet.ts';
import type { Circumstances } from '../../gate/policy.ts';
import type { Settings } from '../../settings/schema.ts';
import { readSettings } from '../../settings/settings.ts';
import type { ConsoleTab } from '../console-tab.ts';
import { openEditors } from '../editors/editing.ts';
import { requireSwitchedOn, whileAllowed } from './leave.ts';

type Situation = Omit<Circumstances, 'injectionGuard'>;

export function sessionApprovals(): Approvals {
  return new Approvals(browser.storage.session, Date.now);
}

/** The gate over everything that this run may reach. `situation` is asked afresh for each call. */
export function gateFor(
  run: Run,
  { session, page }: ConsoleTab,
  outlet: Outlet,
  situation: (settings: Settings) => Situation,
  { nearby, elsewhere }: Record<'nearby' | 'elsewhere', readonly Connection[]>,
): Gate {
  const { owner } = run;
  const own = [
    guardDrafts(session.connect({ project: owner.project, page }), () => openEditors(session.installation)),
    ...nearby,
    screenConnection(page),
  ].map((connection): Connection => ({ ...connection, side: 'own' }));
  return createGate({
    connections: [...own, ...elsewhere].map((connection) => whileAllowed(connection, () => requireSwitchedOn(run))),
    outlet,
    owner,
    approvals: sessionApprovals(),
    circumstances: async () => {
      const settings = await readSettings();
      return { injectionGuard: settings.injectionGuard, ...situation(settings) };
    },
  });
}
