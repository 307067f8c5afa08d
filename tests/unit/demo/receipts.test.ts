import { afterAll, expect, test } from 'vitest';
import { resources } from '../../../demo/resources.ts';
import { startWriter } from '../../consoles/writer.ts';
import { startTestStudio } from '../../support/studio.ts';

const { default: profile } = await import('../../../lib/profiles/consoles/sample-studio.json', {
  with: { type: 'json' },
});
const { ruleFor } = await import('../../../lib/profiles/rules.ts');

const studio = await startTestStudio({ ui: false });
const writer = await startWriter(`${studio.url}/projects/production/runs`, { cookie: await studio.cookie('owner') });
afterAll(() => Promise.all([studio.close(), writer.close()]));

const { paths } = await (await fetch(`${studio.url}/openapi.json`)).json();
const described = Object.entries(paths)
  .flatMap(([path, item]) => Object.entries(item).map(([method, one]) => [`${method.toUpperCase()} ${path}`, one]))
  .filter(([route]) => ruleFor(profile, { route }).sentence && ruleFor(profile, { route }).access !== 'hidden');

/** The state that an act starts from. */
const STARTS_FROM = {
  start: { status: 'stopped' },
  stop: { status: 'running' },
  cancel: { status: 'running' },
  pause: { paused: false },
  resume: { paused: true },
  decide: { status: 'pending' },
  deploy: { status: 'ready' },
  revoke: { status: 'active' },
};

/** A call of this operation that changes something, and the record that it is about. */
function arrange(route, { requestBody }) {
  const project = studio.state.production;
  const end = route.split('/').at(-1);
  const kindBy = (test) => Object.keys(resources).find((kind) => test(resources[kind]));
  const ids = [...route.matchAll(/\{(\w+)\}/g)].map(([, name]) => name).slice(1);
  const [kind, attached] = ids.map((name) => kindBy(({ idName }) => idName === name));
  const record = kind && Object.assign(project[kind][0], STARTS_FROM[end]);
  if (attached) record[attached] = route.startsWith('PUT') ? [] : [project[attached][0].id];
  const path = Object.fromEntries(ids.map((name, index) => [name, project[[kind, attached][index]][0].id]));
  const like = project[kindBy((one) => one.path === end)]?.[0];
  const fields = Object.keys(requestBody?.content['application/json'].schema.properties ?? {});
  const copy = like && Object.fromEntries(fields.map((field) => [field, like[field]]));
  const settings = project.settings[end];
  const setting = settings && fields.find((field) => typeof settings[field] === 'boolean');
  const text = settings && fields.find((field) => typeof settings[field] === 'string');
  const bodies = [
    [end === 'scale', { replicas: record?.replicas + 1 }],
    [end === 'decide', { decision: 'approved' }],
    [end === 'bulk-delete', { filter: { status: 'failed' } }],
    [setting, { [setting]: !settings?.[setting] }],
    [text, { [text]: `${settings?.[text]}x` }],
    [fields.includes('name'), { ...copy, name: 'Brand new' }],
    [like, copy],
  ];
  return { record, call: { path, body: bodies.find(([fits]) => fits)?.[1], secrets: { value: 'typed-on-the-card' } } };
}

test.each(described)('the receipt of %s follows the state of the Studio', async (route, operation) => {
  studio.reset();
  const { record, call } = arrange(route, operation);
  const labels = record ? [record.name, record.id] : [''];
  const state = () => JSON.stringify({ ...studio.state.production, activity: null });
  const [before, runs] = [state(), studio.state.production.runs.length];
  const isSecret = route.startsWith('PUT') && route.includes('/secrets/');

  studio.intercept(({ method }) => (method === 'GET' ? undefined : Response.json({ id: 'nothing' })));
  expect([(await writer.write(route, call)).receipt.outcome, state()]).toEqual([
    isSecret ? 'sent' : 'unchanged',
    before,
  ]);

  studio.intercept(undefined);
  const { card, receipt, readBacks } = await writer.write(route, call);
  expect(receipt.outcome, receipt.detail).toBe(isSecret ? 'sent' : 'done');
  expect([state() !== before, readBacks.length]).toEqual([true, 1]);
  expect(labels.some((label) => receipt.sentence.includes(label))).toBe(true);
  expect(receipt.sentence).not.toContain('(unknown)');
  if (card?.matches) expect(card.matches.count).toBe(runs - studio.state.production.runs.length);
});
