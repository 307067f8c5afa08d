import type { JSX } from 'preact';
import { hasAccess, requestAccess } from '../../settings/site-access.ts';
import { ActionStatus } from '../kit/action-status.tsx';
import { useAction } from '../kit/use-action.ts';
import { applied, useSettings } from '../kit/use-settings.ts';
import { ActionButton } from './form/buttons.tsx';

/** Shows only while the browser withholds this address: the person took it back, or policy named it. */
export function AccessNotice({ address }: { address: string }): JSX.Element | undefined {
  const granted = useSettings(() => hasAccess(address), address);
  const action = useAction();
  if (granted !== false) return undefined;
  return (
    <div class="notice cluster">
      <span class="grow">The browser needs your permission to reach {new URL(address).host}.</span>
      <ActionButton action={action} work={() => applied(requestAccess(address))}>
        Allow access
      </ActionButton>
      <ActionStatus action={action} />
    </div>
  );
}
