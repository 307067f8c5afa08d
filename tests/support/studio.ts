import { cookieName } from '../../demo/api/account.ts';
import { buildStudio } from '../../demo/build.ts';
import { startStudio } from '../../demo/server.ts';

export const FAILED_RUN = '/projects/production/runs/run-1042';

/** A route as the document spells it: `route('GET /runs/{runId}')`. */
export const route = (short) => short.replace(' ', ' /api/projects/{projectId}');

/** The sample Studio, freshly seeded. A test with no browser passes `ui: false` and skips the bundling. */
export async function startTestStudio({ ui = true } = {}) {
  if (ui) await buildStudio();
  const received = [];
  let intercept;
  const studio = await startStudio({
    async intercept(request) {
      const { pathname, search } = new URL(request.url);
      const { method, headers } = request;
      const body = await request.clone().text();
      received.push({ method, url: pathname + search, headers: Object.fromEntries(headers), body });
      return intercept?.(received.at(-1));
    },
  });
  async function cookie(role) {
    const token = crypto.randomUUID();
    studio.accounts.sessions.set(token, role);
    return `${cookieName(studio.url)}=${token}`;
  }
  return {
    ...studio,
    received,
    cookie,
    writes: () => received.filter(({ method }) => method !== 'GET'),
    signIn: (page, role = 'owner', next = undefined) => page.goto(studio.signInUrl(role, next)),
    expireSessions: () => studio.accounts.sessions.clear(),
    /** `answer` gets each logged request, and may give a Response in the Studio's place. */
    intercept(answer) {
      intercept = answer;
    },
    /** Changes the record with this id, or adds a copy of the newest one with these fields. */
    plant(kind, fields, project = 'production') {
      const records = studio.state[project][kind];
      const existing = records.find(({ id }) => id === fields.id);
      if (existing) return Object.assign(existing, fields);
      records.unshift({ ...structuredClone(studio.state.production[kind][0]), ...fields });
      return records[0];
    },
    /** Calls the API as a role. A path that does not start with /api/ is below the production project. */
    async call(role, request, body) {
      const [method, path] = request.split(' ');
      const response = await fetch(studio.url + (path.startsWith('/api/') ? '' : '/api/projects/production') + path, {
        method,
        headers: { cookie: await cookie(role), 'content-type': 'application/json' },
        body: JSON.stringify(body),
      });
      return { status: response.status, body: await response.json() };
    },
    reset() {
      studio.reset();
      received.length = 0;
      intercept = undefined;
    },
  };
}
