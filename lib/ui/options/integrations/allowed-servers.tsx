import type { JSX } from 'preact';
import { allowDataTo } from '../../../settings/mcp-servers.ts';
import { readSettings } from '../../../settings/settings.ts';
import { ActionStatus } from '../../kit/action-status.tsx';
import { useAction } from '../../kit/use-action.ts';
import { usePolicy, useSettings } from '../../kit/use-settings.ts';
import { ActionButton } from '../form/buttons.tsx';
import { Row, Section } from '../form/row.tsx';

/** The servers that a card's "Always allow" has let off asking. */
export function AllowedServers(): JSX.Element | undefined {
  const addresses = useSettings(readSettings)?.serversAllowedData;
  const locked = 'serversAllowedData' in (usePolicy()?.settings ?? {});
  const action = useAction();
  if (!addresses?.length) return undefined;
  return (
    <Section title="Always allowed" help="Searches and reads may carry your consoles' text to these without asking.">
      <div class="box">
        {addresses.map((address) => (
          <Row key={address} label={URL.parse(address)?.host ?? address} help={address} locked={locked}>
            {!locked && (
              <ActionButton action={action} work={() => allowDataTo(address, false)}>
                Ask again
              </ActionButton>
            )}
          </Row>
        ))}
        <ActionStatus action={action} />
      </div>
    </Section>
  );
}
