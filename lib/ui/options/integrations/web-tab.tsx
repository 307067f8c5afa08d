import type { JSX } from 'preact';
import { counted } from '../../../domain/files/file.ts';
import { SEARCHES_A_DAY, type SearchService, searchServiceOf } from '../../../domain/web.ts';
import type { Settings } from '../../../settings/schema.ts';
import { readSettings } from '../../../settings/settings.ts';
import { requestAccess } from '../../../settings/site-access.ts';
import { readSearchKey, saveSearchKey, searchesToday } from '../../../settings/web-search.ts';
import { askWorker } from '../../kit/ask-worker.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { usePolicy, useSettings } from '../../kit/use-settings.tsx';
import { ActionButton } from '../form/buttons.tsx';
import { choices, type Field } from '../form/field-row.tsx';
import { SettingsForm } from '../form/fields-form.tsx';
import { Row } from '../form/row.tsx';
import { SubmitRow } from '../form/submit-row.tsx';
import { AccessNotice } from '../page.tsx';

const FIELDS: Field<Settings>[] = [
  {
    name: 'webAccess',
    kind: 'radios',
    label: 'Web access',
    help: 'Pages are read without cookies. The browser asks you once for each site.',
    choices: choices({
      any: 'Search, and open any page',
      listed: 'Search, and open pages on listed domains',
      search_only: 'Search only',
      off: 'Off',
    }),
  },
  {
    name: 'webDomains',
    kind: 'lines',
    label: 'Domains the copilot may open',
    help: 'One a line, subdomains included. A private or local address opens only if it is listed.',
    placeholder: 'docs.example.com',
  },
  {
    name: 'searchProvider',
    kind: 'select',
    label: 'Search provider',
    help: 'It receives the queries that the model writes.',
    choices: choices({ none: 'None', searxng: 'SearXNG', brave: 'Brave', tavily: 'Tavily' }),
  },
  {
    name: 'searchUrl',
    kind: 'text',
    label: 'Search address',
    help: 'Your SearXNG instance. Leave it empty for Brave and Tavily.',
    placeholder: 'https://search.example.com',
  },
];

function SearchSetUp({ service }: { service: SearchService }): JSX.Element {
  const hasKey = useSettings(async () => Boolean(await readSearchKey(service)), service.url);
  const used = useSettings(searchesToday) ?? 0;
  const policy = usePolicy();
  const action = useAction();
  const test = async (): Promise<string> => {
    await requestAccess(service.url);
    const count = await askWorker({ type: 'test_search' });
    return `The search works: ${counted(count, 'result')}.`;
  };
  return (
    <div class="box">
      <SubmitRow
        secret
        owner={service.url}
        label="Search key"
        help={`${service.provider === 'searxng' ? 'Only if your instance needs one. ' : ''}Sent to ${new URL(service.url).host} alone.`}
        placeholder={hasKey ? 'Saved' : undefined}
        locked={Boolean(policy?.searchKey)}
        work={(key) => saveSearchKey(service, key).then(() => 'Saved')}
        buttons={(keyAction) =>
          hasKey && (
            <ActionButton action={keyAction} work={() => saveSearchKey(service, '')}>
              Remove
            </ActionButton>
          )
        }
      />
      <Row label="Searches today" help={`${used} of ${SEARCHES_A_DAY} in this browser`}>
        <ActionButton action={action} work={test}>
          Test search
        </ActionButton>
      </Row>
      <AccessNotice address={service.url} />
      <ActionStatus action={action} />
    </div>
  );
}

export function WebTab(): JSX.Element | undefined {
  const settings = useSettings(readSettings);
  if (!settings) return undefined;
  const searches = settings.webAccess !== 'off' && settings.searchProvider !== 'none';
  const service = searchServiceOf(settings);
  return (
    <>
      <SettingsForm fields={FIELDS} />
      {searches &&
        (service ? (
          <SearchSetUp service={service} />
        ) : (
          <p class="notice">Search needs the address of your SearXNG instance.</p>
        ))}
    </>
  );
}
