import type { JSX } from 'preact';
import { webhookUrlSchema } from '../../domain/work/notification.ts';
import { releasingAccess } from '../../settings/access-in-use.ts';
import type { Settings } from '../../settings/schema.ts';
import { requestAccess } from '../../settings/site-access.ts';
import { describeWebhook, saveWebhook, testWebhook } from '../../settings/webhook.ts';
import type { Action } from '../kit/use-action.tsx';
import { usePolicy, useSettings } from '../kit/use-settings.tsx';
import { ActionButton } from './form/buttons.tsx';
import type { Field } from './form/field-row.tsx';
import { SettingsForm } from './form/fields-form.tsx';
import { Section } from './form/row.tsx';
import { SubmitRow } from './form/submit-row.tsx';
import { AccessNotice, Page } from './page.tsx';

const WAYS: Field<Settings>[] = [
  {
    name: 'notifyInBrowser',
    kind: 'switch',
    label: 'Browser notification',
    help: 'Unless you are looking at the conversation. A click opens it.',
  },
  {
    name: 'notifyOnBadge',
    kind: 'switch',
    label: 'Badge',
    help: "Counts unread findings and long work on the extension's icon.",
  },
  { name: 'notifyByWebhook', kind: 'switch', label: 'Webhook', help: 'Posts to the address below, if there is one.' },
];

async function save(typed: string): Promise<string> {
  await requestAccess(webhookUrlSchema.parse(typed));
  await releasingAccess(() => saveWebhook(typed));
  return 'Saved';
}

async function sendTest(): Promise<string> {
  await testWebhook();
  return 'The test was delivered.';
}

export function NotificationsPage(): JSX.Element {
  const { origin, problem } = useSettings(describeWebhook) ?? {};
  const locked = usePolicy()?.webhookUrl !== undefined;
  const buttons = (action: Action): JSX.Element => (
    <>
      <ActionButton action={action} work={sendTest}>
        Send a test
      </ActionButton>
      <ActionButton action={action} work={() => releasingAccess(() => saveWebhook())}>
        Remove
      </ActionButton>
    </>
  );
  return (
    <Page
      title="Notifications"
      help="How you hear what schedules and watchers find, and that a goal or a run of over a minute has finished, waits or has stopped."
    >
      <SettingsForm fields={WAYS} />
      <Section title="Webhook" help="It gets a title, a status and a link, and nothing else that was said.">
        {origin && <AccessNotice address={origin} />}
        <div class="box">
          <SubmitRow
            secret
            owner="webhook"
            label="Address"
            help={problem ? `The last post failed: ${problem}` : 'It is kept like a key, and never shown again.'}
            placeholder={origin ? `${origin}/…` : 'https://…'}
            locked={locked}
            work={save}
            buttons={origin ? buttons : undefined}
          />
        </div>
      </Section>
    </Page>
  );
}
