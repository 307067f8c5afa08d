import { compile } from '@jmespath-community/jmespath';
import { Failure, toProblem } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { type Profile, profileSchema } from './schema/profile.ts';
import { addressWithQuery, idNames, matchScreen } from './screens.ts';
import { holdsAt, isEmptyRange } from './versions.ts';

const MAX_PROFILE_LENGTH = 1_000_000;
const MAX_FAULTS_SHOWN = 8;
const EXPRESSION_FIELD =
  /(^|\.)(if|log|count|sample|filter|person|role|grants|value|field|named|done|underWay|failed|partly|list|total|limit)$/;
const DIAGNOSIS_EXPRESSION =
  /\bdiagnosis\[\d+\]\.(name|state|started|ended|message|attempt|compared)$|\.(where|logWhere|lines|edges|node)$/;
const TEMPLATE = /\{\{((?:(?!\{\{).)+?)\}\}(?!\})/g;
/** JMESPath reads `!a.b` as `(!a).b`. */
const NEGATED_PATH = /!\s*(\w+(\.\w+)+)/;
/** Below these, the names of fields are the console's and not the profile's. */
const CALL_ARGUMENTS = /\.(body|query|path|links|fill|ids)[.[]/;

function* expressionFaults(value: unknown, path: PropertyKey[]): Generator<string> {
  if (typeof value === 'object' && value !== null) {
    for (const [key, inner] of Object.entries(value)) {
      yield* expressionFaults(inner, [...path, Array.isArray(value) ? Number(key) : key]);
    }
  }
  if (typeof value !== 'string') return;
  const field = z.core.toDotPath(path);
  const isExpression =
    (EXPRESSION_FIELD.test(field) || DIAGNOSIS_EXPRESSION.test(field)) && !CALL_ARGUMENTS.test(field);
  if (!isExpression && value.replace(TEMPLATE, '').includes('{{')) yield `${field}: a {{ has no }} to close it.`;
  for (const expression of isExpression ? [value] : [...value.matchAll(TEMPLATE)].map(([, inner = '']) => inner)) {
    const negated = NEGATED_PATH.exec(expression.replace(/'[^']*'/g, ''))?.[1];
    if (negated) yield `${field}: write !(${negated}). Without brackets it is never true.`;
    try {
      compile(expression);
    } catch (error) {
      yield `${field}: "${expression}" is not JMESPath (${toProblem(error).message}).`;
    }
  }
}

function* rangeFaults({ screens, operations, runs, ...own }: Profile): Generator<string> {
  const lists = { screens, operations, 'runs.byVersion': runs?.byVersion ?? [] };
  const parts = Object.entries(lists).flatMap(([name, list]) =>
    list.map((part, at) => [`${name}[${at}].`, part] as const),
  );
  for (const [field, { versions }] of [['', own] as const, ...parts]) {
    if (versions && isEmptyRange(versions)) yield `${field}versions: "from" must be before "below".`;
  }
}

function* screenFaults({ screens: all, project }: Profile, version: string): Generator<string> {
  const screens = all.filter((screen) => holdsAt(screen, version));
  for (const screen of screens) {
    const index = all.indexOf(screen);
    const reached = matchScreen(screens, addressWithQuery(`http://console${screen.example}`, ''))?.screen;
    if (screens.find(({ id }) => id === screen.id) !== screen) {
      yield `screens[${index}].id: "${screen.id}" is used twice.`;
    } else if (screen.shows && !idNames(screen).includes(screen.shows)) {
      yield `screens[${index}].shows: the path has no :${screen.shows}.`;
    } else if (!reached) {
      yield `screens[${index}].example: "${screen.example}" does not fit the path "${screen.path}".`;
    } else if (reached !== screen) {
      yield `screens[${index}].example: "${screen.example}" opens the screen "${reached.id}". The first match wins.`;
    }
  }
  if (project && !all.some((screen) => idNames(screen).includes(project.id))) {
    yield `project.id: no screen's path has :${project.id}.`;
  }
}

function* sourceFaults({ document, apiBase, apiBaseFrom, routes = {} }: Profile): Generator<string> {
  if (!document && (apiBase || apiBaseFrom)) yield 'apiBase: with no "document", write each route with its whole path.';
  for (const [route, { query, body, required = [] }] of Object.entries(routes)) {
    const lacking = required.find((name) => !Object.hasOwn({ ...query, ...body }, name));
    if (lacking) yield `routes["${route}"].required: "${lacking}" is in neither "query" nor "body".`;
    if (body && route.startsWith('GET ')) yield `routes["${route}"].body: a GET has no body.`;
  }
}

function* diagnosisFaults({ runs, diagnosis }: Profile): Generator<string> {
  if (runs && diagnosis) yield 'diagnosis: with "runs", write it as "runs.diagnosis".';
  const kinds = runs?.diagnosis ?? diagnosis ?? [];
  const known = ['run', ...(runs?.parent ? ['parent'] : []), ...kinds.map(({ kind }) => kind)];
  for (const [at, { within, steps = [], runs: own }] of kinds.entries()) {
    for (const kind of [within, own?.kind, ...steps.map((step) => step.kind)]) {
      if (kind && !known.includes(kind)) yield `${runs ? 'runs.' : ''}diagnosis[${at}]: there is no kind "${kind}".`;
    }
  }
}

function refuse(faults: string[]): never {
  const more = faults.length > MAX_FAULTS_SHOWN ? [`…and ${faults.length - MAX_FAULTS_SHOWN} more.`] : [];
  throw new Failure(
    'bad_input',
    ['This profile cannot be used.', ...faults.slice(0, MAX_FAULTS_SHOWN), ...more].join('\n'),
  );
}

function parseJson(text: string): unknown {
  if (text.length > MAX_PROFILE_LENGTH) refuse(['It is larger than 1 MB.']);
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    return refuse([`It is not JSON: ${toProblem(error).message}`]);
  }
}

/** Throws a `bad_input` failure that names each field at fault. */
export function parseProfile(text: string): Profile {
  const { data: profile, error } = profileSchema.safeParse(parseJson(text));
  if (!profile) refuse(error.issues.map(({ path, message }) => `${z.core.toDotPath(path) || 'The file'}: ${message}`));
  // The set of screens changes only where one's range starts or ends.
  const turns = ['0', ...profile.screens.flatMap(({ versions = {} }) => Object.values(versions))];
  const ofScreens = new Set(turns.flatMap((version) => [...screenFaults(profile, version)]));
  const faults = [
    ...sourceFaults(profile),
    ...rangeFaults(profile),
    ...ofScreens,
    ...diagnosisFaults(profile),
    ...expressionFaults(profile, []),
  ];
  return faults.length > 0 ? refuse(faults) : profile;
}
