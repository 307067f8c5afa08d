import type { JSX } from 'preact';
import { browser } from 'wxt/browser';
import { readSettings, saveSettings } from '../../settings/settings.ts';
import { ActionStatus, useAction } from '../kit/use-action.tsx';
import { applied, usePolicy, useSettings } from '../kit/use-settings.tsx';
import { ActionButton } from './form/buttons.tsx';
import { FieldRow } from './form/field-row.tsx';
import { Row, Section } from './form/row.tsx';
import { Page } from './page.tsx';

const ON_SWITCH = {
  kind: 'switch',
  label: 'Studio Copilot',
  help: 'Turning it off takes the toolbar and the panel off every console, and deletes nothing.',
} as const;

function editShortcuts(): Promise<unknown> {
  const { openShortcutSettings } = browser.commands as { openShortcutSettings?(): Promise<void> };
  return openShortcutSettings?.() ?? browser.tabs.create({ url: 'chrome://extensions/shortcuts' });
}

export function GeneralPage(): JSX.Element {
  const settings = useSettings(readSettings);
  const policy = usePolicy();
  const commands = useSettings(() => browser.commands.getAll());
  const action = useAction();
  const shortcut = commands?.find(({ name }) => name === 'toggle-panel')?.shortcut;
  return (
    <Page
      title="General"
      help={`Version ${browser.runtime.getManifest().version}. Settings and conversations stay in this browser.`}
    >
      <div class="box">
        {settings && policy && (
          <FieldRow
            field={ON_SWITCH}
            value={settings.enabled}
            locked={'enabled' in policy.settings}
            onChange={(on) => action.run(() => applied(saveSettings({ enabled: on === true })))}
          />
        )}
      </div>
      <ActionStatus action={{ ...action, busy: false }} />
      <Section title="Keyboard" help="On a Mac, use Cmd for Ctrl.">
        <div class="box">
          <Row label="Open or close the panel" help="On enabled consoles, outside their own editors.">
            <kbd>Ctrl+I</kbd>
          </Row>
          <Row label="Open the panel">
            <kbd>Ctrl+/</kbd>
          </Row>
          <Row label="Browser shortcut" help="Opens or closes the panel from inside an editor too.">
            {shortcut ? <kbd>{shortcut}</kbd> : commands && <span class="muted">Not set</span>}
            <ActionButton action={action} work={editShortcuts}>
              Change
            </ActionButton>
          </Row>
        </div>
      </Section>
    </Page>
  );
}
