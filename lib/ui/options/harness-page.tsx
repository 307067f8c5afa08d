import type { JSX } from 'preact';
import { SettingsForm } from './form/settings-form.tsx';
import { HARNESS_TABS } from './harness-tabs.ts';
import { Page, Tabs } from './page.tsx';
import { route } from './route.ts';

export function HarnessPage(): JSX.Element {
  const tabs = HARNESS_TABS.map(({ title, fields, sections = [] }) => ({
    title,
    content: (
      <>
        <SettingsForm fields={fields} />
        {sections.map((More, index) => (
          <More key={index} />
        ))}
      </>
    ),
  }));
  return (
    <Page
      title="Agent harness"
      help="How the copilot works on every installation. A change applies from your next message."
    >
      <Tabs base={['harness']} current={route.value[1]} tabs={tabs} />
    </Page>
  );
}
