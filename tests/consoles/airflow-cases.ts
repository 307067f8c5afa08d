const DAGS = '/api/v2/dags';
export const DAG = `${DAGS}/{dag_id}`;
export const RUN = `${DAG}/dagRuns/{dag_run_id}`;
const TASK = `${RUN}/taskInstances/{task_id}`;
const BACKFILL = '/api/v2/backfills/{backfill_id}';

const act = (action, ...entities) => ({ action, entities });
const FINANCE = ['invoices', 'payroll', 'taxes'];

/**
 * Each case sets the scene and gives: the `call`; `says`, which is the card's access, sentence, count and consequences,
 * then the receipt; `state`, which reads the console; and what that is `from` and `to`. `undoes` says that Undo is
 * offered, and `pages` how many reads the receipt may take. A case is marked `oldest` to run on that release too, or `only` to run there alone.
 */
export function airflowCases({ api, get, airflow }) {
  const fresh = () => `t${crypto.randomUUID().slice(0, 6)}`;
  const setPaused = (id, is_paused) => api('PATCH', `/dags/${id}`, { is_paused });
  const scheduling = (id) => async () => {
    const dag = await get(`/dags/${id}`);
    return dag.scheduling_state ?? (dag.is_paused ? 'paused' : 'active');
  };
  const pausedOf = (tag) => async () => (await get(`/dags?tags=${tag}&paused=true`)).total_entries;
  const pausedFinance = async () => (await get('/dags?tags=finance&paused=true')).dags.map(({ dag_id }) => dag_id);
  const onlyPayrollPaused = async () => {
    for (const id of FINANCE) await setPaused(id, id === 'payroll');
  };
  const unpauseStores = async () => {
    while (await pausedOf('stores')())
      await api('PATCH', '/dags?dag_id_pattern=store_&paused=true', { is_paused: false });
  };

  /** A run of the warehouse Dag, which is queued unless it is given a `state`. */
  async function warehouseRun(state, more) {
    const id = fresh();
    const url = `/dags/warehouse/dagRuns/${id}`;
    await api('POST', '/dags/warehouse/dagRuns', { dag_run_id: id, logical_date: null, ...more });
    if (state) await api('PATCH', url, { state });
    const tasks = async () =>
      (await get(`${url}/taskInstances`)).task_instances
        .toSorted((one, other) => one.task_id.localeCompare(other.task_id))
        .map((task) => task.state ?? '-')
        .join(' ');
    return { id, url, tasks, path: { dag_id: 'warehouse', dag_run_id: id } };
  }

  async function backfillOf(create) {
    const { backfills } = await get('/backfills?dag_id=daily_report&limit=100');
    for (const { id, completed_at } of backfills) if (!completed_at) await api('PUT', `/backfills/${id}/cancel`);

    const day = (number) => new Date(Date.UTC(2025, backfills.length, number)).toISOString();
    const body = { dag_id: 'daily_report', from_date: day(1), to_date: day(3) };
    const { id } = create ? await api('POST', '/backfills', body) : {};
    return { body, path: { backfill_id: id }, read: () => get(`/backfills/${id}`) };
  }

  const field = (url, name) => async () => (await get(url))?.[name] ?? null;
  const each = (ids, read) => () => Promise.all(ids.map((id) => read(id)()));
  const assetId = async () => (await get('/assets?name_pattern=sales')).assets[0].id;
  const total = (url) => field(url, 'total_entries');
  /** For a state that only grows: how many more there are than at the start. */
  const growth = async (url) => {
    const start = await total(url)();
    return async () => (await total(url)()) - start;
  };

  const pausing = (name, dag, from, body, to, says, oldest) => ({
    name,
    route: `PATCH ${DAG}`,
    oldest,
    async scene() {
      await setPaused(dag, from === 'paused');
      return { call: { path: { dag_id: dag }, body }, says, state: scheduling(dag), from, to, undoes: true };
    },
  });
  const PAUSES = 'write | Pause Dag taxes. | Tasks that are running finish. No others start. | done';

  const favorite = (verb, other, says, to) => ({
    name: `${verb} a Dag`,
    route: `POST ${DAG}/${verb}`,
    isOpenToViewers: true,
    async scene() {
      await api('POST', `/dags/taxes/${other}`).catch(() => undefined);
      return { call: { path: { dag_id: 'taxes' } }, says, state: total('/dags?is_favorite=true'), from: 1 - to, to };
    },
  });

  const backfill = (verb, says, read, from, to) => ({
    name: `${verb} a backfill`,
    route: `PUT ${BACKFILL}/${verb}`,
    async scene() {
      const { path, read: whole } = await backfillOf(true);
      if (verb === 'unpause') await api('PUT', `/backfills/${path.backfill_id}/pause`);
      const state = async () => read(await whole());
      return { call: { path }, says: says(path.backfill_id), state, from, to, undoes: verb !== 'cancel' };
    },
  });

  /** Variables, pools and connections are kept alike. `make` gives one whose `shown` field is 1 or 2. */
  const settings = ({ noun, parameter, make, shown, values: [one, two], access, bulkAccess }) => {
    const [list, title] = [`/${noun}s`, (verb, id) => `${verb} ${noun} ${id}.`];
    const state = (id) => field(`${list}/${id}`, shown);
    const existing = async () => {
      const id = fresh();
      await api('POST', list, make(id, one));
      return id;
    };
    const inBulk = (name, scene, oldest) => ({ name, route: `PATCH /api/v2${list}`, scene, oldest });
    const changes = `${bulkAccess} | Create or change ${noun}s.`;
    return [
      noun !== 'pool' && {
        name: `create a ${noun}`,
        route: `POST /api/v2${list}`,
        async scene(id = fresh()) {
          return {
            call: { body: make(id, one) },
            says: `${access} | ${title('Create', id)} | done`,
            state: state(id),
            from: null,
            to: one,
            undoes: noun === 'variable',
          };
        },
      },
      noun !== 'pool' && {
        name: `change a ${noun}`,
        route: `PATCH /api/v2${list}/{${parameter}}`,
        async scene() {
          const id = await existing();
          const call = { path: { [parameter]: id }, body: make(id, two) };
          return { call, says: `${access} | ${title('Change', id)} | done`, state: state(id), from: one, to: two };
        },
      },
      {
        name: `delete a ${noun}`,
        route: `DELETE /api/v2${list}/{${parameter}}`,
        async scene() {
          const id = await existing();
          return {
            call: { path: { [parameter]: id } },
            says: `confirm | ${title('Delete', id)} | done`,
            state: state(id),
            from: one,
            to: null,
          };
        },
      },
      inBulk(`create one ${noun} and change another`, async () => {
        const ids = [fresh(), await existing()];
        const body = { actions: [act('create', make(ids[0], one)), act('update', make(ids[1], two))] };
        return {
          call: { body },
          says: `${changes} | 2 ${noun}s | done | 2 of 2 changed.`,
          state: each(ids, state),
          from: [null, one],
          to: [one, two],
        };
      }),
      inBulk(`delete two ${noun}s`, async () => {
        const ids = [await existing(), await existing()];
        const says = `confirm | Delete these ${noun}s. | 2 ${noun}s | done | 2 of 2 deleted.`;
        return {
          call: { body: { actions: [act('delete', ...ids)] } },
          says,
          state: each(ids, state),
          from: [one, one],
          to: [null, null],
        };
      }),
      inBulk(`delete one ${noun} and change another`, async () => {
        const ids = [await existing(), await existing()];
        return {
          call: { body: { actions: [act('delete', ids[0]), act('update', make(ids[1], two))] } },
          says: `confirm | Delete 1 of the ${noun}s, and apply the other changes listed. | 2 ${noun}s | done | 2 of 2 changed.`,
          state: each(ids, state),
          from: [one, one],
          to: [null, two],
        };
      }),
      inBulk(
        `create a ${noun} that exists, which Airflow refuses with a 200`,
        async () => {
          const id = await existing();
          const says = new RegExp(
            `^${changes.replace('|', '\\|')} \\| 1 ${noun}s \\| refused \\| 0 of 1 created.*already exist`,
            's',
          );
          return {
            call: { body: { actions: [act('create', make(id, two))] } },
            says,
            state: state(id),
            from: one,
            to: one,
          };
        },
        noun === 'variable',
      ),
      inBulk(`overwrite a ${noun}`, async () => {
        const id = await existing();
        const body = { actions: [{ ...act('create', make(id, two)), action_on_existence: 'overwrite' }] };
        return {
          call: { body },
          says: `confirm | Create or change ${noun}s. | 1 ${noun}s | done | 1 of 1 created.`,
          state: state(id),
          from: one,
          to: two,
        };
      }),
    ].filter(Boolean);
  };

  const pool = (name, slots, says) => ({
    name,
    route: 'PATCH /api/v2/pools/{pool_name}',
    async scene(id = fresh()) {
      await api('POST', '/pools', { name: id, slots: 4 });
      const call = { path: { pool_name: id }, body: { pool: id, slots, include_deferred: false } };
      return { call, says: says(id), state: field(`/pools/${id}`, 'slots'), from: 4, to: slots };
    },
  });

  const CLEARS = 'Tasks after it that failed, or could not run, are cleared and run again.';
  const ENDED = 'skipped skipped skipped';

  return [
    pausing('pause a Dag', 'taxes', 'active', { is_paused: true }, 'paused', PAUSES, true),
    pausing('pause a Dag by its scheduling state', 'taxes', 'active', { scheduling_state: 'paused' }, 'paused', PAUSES),
    pausing(
      'drain a Dag',
      'taxes',
      'active',
      { scheduling_state: 'draining' },
      'draining',
      'write | Drain Dag taxes. | No new runs are scheduled. Unfinished runs go on, and then it pauses. | done',
    ),
    pausing('unpause a Dag', 'taxes', 'paused', { is_paused: false }, 'active', 'write | Unpause Dag taxes. | done'),
    pausing(
      'unpause a Dag that catches up',
      'ledger',
      'paused',
      { scheduling_state: 'active' },
      'active',
      'confirm | Unpause Dag ledger. | Catch-up is on: every missed interval will run. | done',
    ),
    {
      name: 'send a Dag no change',
      route: `PATCH ${DAG}`,
      async scene() {
        await setPaused('taxes', false);
        const says = /^write \| Change Dag taxes\. \| refused /;
        return {
          call: { path: { dag_id: 'taxes' }, body: {} },
          says,
          state: scheduling('taxes'),
          from: 'active',
          to: 'active',
        };
      },
    },
    ...[{}, { dag_id_pattern: '%' }].map((pattern) => ({
      name: `pause the Dags of a tag, of which one is paused, with ${JSON.stringify(pattern)}`,
      route: `PATCH ${DAGS}`,
      oldest: true,
      async scene() {
        await onlyPayrollPaused();
        return {
          call: { query: { tags: ['finance'], ...pattern }, body: { is_paused: true } },
          says: 'confirm | Pause the Dags tagged finance. | 3 Dags | done | 3 of 3 paused.\nAlready so: payroll.',
          state: pausedFinance,
          from: ['payroll'],
          to: FINANCE,
          undoes: true,
        };
      },
    })),
    {
      name: 'pause Dags with no filter, which Airflow ignores',
      route: `PATCH ${DAGS}`,
      async scene() {
        await unpauseStores();
        const says =
          /^confirm \| Pause the Dags\. \| all \d+ Dags \| Airflow changes none of them.* \| unchanged \| 0 of \d+ paused/;
        return { call: { body: { is_paused: true } }, says, state: pausedOf('stores'), from: 0, to: 0, pages: 2 };
      },
    },
    {
      name: 'pause more Dags than a page holds, whatever the limit',
      route: `PATCH ${DAGS}`,
      async scene() {
        await unpauseStores();
        return {
          call: { query: { dag_id_prefix_pattern: 'store_', limit: 5 }, body: { scheduling_state: 'paused' } },
          says: 'confirm | Pause the Dags whose id starts with store_. | 110 Dags | done | 110 of 110 paused.',
          state: pausedOf('stores'),
          from: 0,
          to: 110,
          undoes: true,
          pages: 2,
        };
      },
    },
    {
      name: 'pause a page of the Dags that match',
      route: `PATCH ${DAGS}`,
      oldest: 'only',
      async scene() {
        await unpauseStores();
        return {
          call: { query: { dag_id_pattern: 'store_' }, body: { is_paused: true } },
          says: 'confirm | Pause the Dags whose id matches store_. | 50 Dags | 110 match, and one call changes only a page of them. | done | 50 of 50 paused.',
          state: pausedOf('stores'),
          from: 0,
          to: 50,
          pages: 2,
        };
      },
    },
    {
      name: 'pause Dags by name',
      route: `PATCH ${DAGS}/bulk`,
      async scene() {
        await onlyPayrollPaused();
        return {
          call: { body: { actions: [act('update', ...FINANCE.map((dag_id) => ({ dag_id, is_paused: true })))] } },
          says: 'confirm | Pause these Dags. | 3 Dags | done | 3 of 3 paused.\nAlready so: payroll.',
          state: pausedFinance,
          from: ['payroll'],
          to: FINANCE,
          undoes: true,
        };
      },
    },
    ...[
      ['Drain', ['draining', 'draining'], '2 of 2 changed.'],
      ['Unpause', ['active', 'active'], '2 of 2 unpaused.\nAlready so: taxes.'],
      ['Pause, unpause or drain', ['active', 'paused'], '2 of 2 changed.'],
    ].map(([words, to, tally]) => ({
      name: `${words.toLowerCase()} Dags by name`,
      route: `PATCH ${DAGS}/bulk`,
      async scene() {
        await onlyPayrollPaused();
        const ids = ['payroll', 'taxes'];
        return {
          call: {
            body: { actions: [act('update', ...ids.map((dag_id, at) => ({ dag_id, scheduling_state: to[at] })))] },
          },
          says: `confirm | ${words} these Dags. | 2 Dags | done | ${tally}`,
          state: each(ids, scheduling),
          from: ['paused', 'active'],
          to,
          undoes: true,
        };
      },
    })),
    {
      name: 'delete Dags by name, which Airflow refuses',
      route: `PATCH ${DAGS}/bulk`,
      scene: async () => ({
        call: { body: { actions: [act('delete', 'taxes')] } },
        says: /^confirm \| Create or delete Dags, which Airflow does not do in bulk\. \|.* refused /,
        state: field('/dags/taxes', 'dag_id'),
        from: 'taxes',
        to: 'taxes',
      }),
    },
    {
      name: 'pause Dags by name, of which one does not exist',
      route: `PATCH ${DAGS}/bulk`,
      async scene() {
        await onlyPayrollPaused();
        return {
          call: {
            body: { actions: [act('update', ...['taxes', 'tithes'].map((dag_id) => ({ dag_id, is_paused: true })))] },
          },
          says: /^confirm \| Pause these Dags\. \| 2 Dags \| refused \| 0 of 2 paused\.\n.*tithes.* were not found/,
          state: pausedFinance,
          from: ['payroll'],
          to: ['payroll'],
        };
      },
    },
    favorite('favorite', 'unfavorite', 'Add Dag taxes to your favorites | done', 1),
    favorite('unfavorite', 'favorite', 'Remove Dag taxes from your favorites | done', 0),
    {
      name: 'trigger a paused Dag',
      route: `POST ${DAG}/dagRuns`,
      oldest: true,
      async scene() {
        await setPaused('payroll', true);
        return {
          call: { path: { dag_id: 'payroll' }, body: { logical_date: null } },
          says: 'confirm | Start a run of Dag payroll. | The Dag is paused, so the run will wait. | done',
          state: await growth('/dags/payroll/dagRuns'),
          from: 0,
          to: 1,
        };
      },
    },
    {
      name: 'trigger a Dag and drain it',
      route: `POST ${DAG}/dagRuns`,
      async scene() {
        await setPaused('payroll', true);
        return {
          call: { path: { dag_id: 'payroll' }, body: { logical_date: null, drain_dag: true } },
          says: /^confirm \| Start a run of Dag payroll\. \| The whole Dag drains[^|]* \| done$/,
          state: scheduling('payroll'),
          from: 'paused',
          to: 'draining',
        };
      },
    },
    {
      name: 'materialize an asset',
      route: 'POST /api/v2/assets/{asset_id}/materialize',
      scene: async () => ({
        call: { path: { asset_id: await assetId() } },
        says: 'confirm | Start the Dag that produces asset sales. | done',
        state: await growth('/dags/warehouse/dagRuns'),
        from: 0,
        to: 1,
      }),
    },
    {
      name: 'mark an asset as updated',
      route: 'POST /api/v2/assets/events',
      scene: async () => ({
        call: { body: { asset_id: await assetId() } },
        says: 'confirm | Mark asset sales as updated, which can start the Dags that wait on it. | done',
        state: await growth('/assets/events'),
        from: 0,
        to: 1,
      }),
    },
    {
      name: 'mark a run',
      route: `PATCH ${RUN}`,
      oldest: true,
      async scene() {
        const { id, url, path, tasks } = await warehouseRun();
        return {
          call: { path, body: { state: 'failed' } },
          says: `confirm | Mark run ${id} of warehouse as failed. | The states of its tasks change too. | done`,
          state: async () => [await field(url, 'state')(), await tasks()],
          from: ['queued', '- - -'],
          to: ['failed', ENDED],
        };
      },
    },
    {
      name: "change a run's note",
      route: `PATCH ${RUN}`,
      async scene() {
        const { id, url, path } = await warehouseRun(undefined, { note: 'Old' });
        const says = `write | Change the note on run ${id}. | done`;
        return {
          call: { path, body: { note: 'New' } },
          says,
          state: field(url, 'note'),
          from: 'Old',
          to: 'New',
          undoes: true,
        };
      },
    },
    ...[
      [undefined, { state: 'success' }, 'Mark these Dag runs as success.'],
      [undefined, { state: 'failed' }, 'Mark these Dag runs as failed.'],
      ['failed', { state: 'queued' }, 'Mark these Dag runs as queued.'],
      [undefined, { note: 'Seen' }, 'Change the state or note of these Dag runs.'],
    ].map(([state, change, sentence]) => ({
      name: `give two runs ${JSON.stringify(change)}`,
      route: `PATCH ${DAG}/dagRuns`,
      async scene() {
        const runs = [await warehouseRun(state), await warehouseRun(state)];
        const [[name, value]] = Object.entries(change);
        const before = name === 'note' ? null : (state ?? 'queued');
        return {
          call: {
            path: { dag_id: 'warehouse' },
            body: { actions: [act('update', ...runs.map(({ id }) => ({ dag_run_id: id, ...change })))] },
          },
          says: `confirm | ${sentence} | 2 Dag runs | done | 2 of 2 changed.`,
          state: each(runs, ({ url }) => field(url, name)),
          from: [before, before],
          to: [value, value],
        };
      },
    })),
    {
      name: 'delete one run and mark another',
      route: `PATCH ${DAG}/dagRuns`,
      async scene() {
        const runs = [await warehouseRun('failed'), await warehouseRun()];
        const actions = [act('delete', runs[0].id), act('update', { dag_run_id: runs[1].id, state: 'success' })];
        return {
          call: { path: { dag_id: 'warehouse' }, body: { actions } },
          says: 'confirm | Delete 1 of the Dag runs, and apply the other changes listed. | 2 Dag runs | done | 2 of 2 changed.',
          state: each(runs, ({ url }) => field(url, 'state')),
          from: ['failed', 'queued'],
          to: [null, 'success'],
        };
      },
    },
    {
      name: 'delete two runs, of which one is running',
      route: `PATCH ${DAG}/dagRuns`,
      async scene() {
        const { id, url } = await warehouseRun('failed');
        const [running] = (await get('/dags/release_gate/dagRuns?state=running')).dag_runs;
        const entities = [
          { dag_id: 'warehouse', dag_run_id: id },
          { dag_id: 'release_gate', dag_run_id: running.dag_run_id },
        ];
        return {
          call: { path: { dag_id: '~' }, body: { actions: [act('delete', ...entities)] } },
          says: /^confirm \| Delete these Dag runs\. \| 2 Dag runs \| partly \| 1 of 2 deleted\.\n.*running state.*\nNot deleted: release_gate release/,
          state: each([url, '/dags/release_gate/dagRuns/release'], (one) => field(one, 'state')),
          from: ['failed', 'running'],
          to: [null, 'running'],
          pages: 3,
        };
      },
    },
    {
      name: 'delete a run',
      route: `DELETE ${RUN}`,
      async scene() {
        const { id, url, path } = await warehouseRun('failed');
        const says = `confirm | Delete Dag run ${id}. | Its task instances go with it. | done`;
        return { call: { path }, says, state: field(url, 'state'), from: 'failed', to: null };
      },
    },
    {
      name: 'clear a run',
      route: `POST ${RUN}/clear`,
      oldest: true,
      async scene() {
        const { id, path, tasks } = await warehouseRun('failed');
        const says = `confirm | Clear run ${id} of warehouse, so that it runs again. | 3 task instances | done | 3 of 3 cleared.`;
        return { call: { path, body: { dry_run: false } }, says, state: tasks, from: ENDED, to: '- - -' };
      },
    },
    {
      name: 'clear two runs',
      route: `POST ${DAG}/clearDagRuns`,
      async scene() {
        const runs = [await warehouseRun('failed'), await warehouseRun('failed')];
        return {
          call: {
            path: { dag_id: 'warehouse' },
            body: { dry_run: false, dag_runs: runs.map(({ id }) => ({ dag_run_id: id })) },
          },
          says: 'confirm | Clear 2 runs of warehouse, so that their tasks run again. | 6 task instances | done | 6 of 6 cleared.',
          state: each(runs, ({ tasks }) => tasks),
          from: [ENDED, ENDED],
          to: ['- - -', '- - -'],
        };
      },
    },
    {
      name: "remove a run's partition",
      route: `POST ${DAG}/clearPartitions`,
      async scene(id = fresh()) {
        await api('POST', '/dags/regions/dagRuns', { dag_run_id: id, logical_date: null, partition_key: 'emea' });
        return {
          call: { path: { dag_id: 'regions' }, body: { dry_run: false, run_id: id } },
          says: 'confirm | Remove the partition key and date from runs of regions. | 1 Dag runs | done',
          state: field(`/dags/regions/dagRuns/${id}`, 'partition_key'),
          from: 'emea',
          to: null,
        };
      },
    },
    {
      name: 'clear a task with what follows it',
      route: `POST ${DAG}/clearTaskInstances`,
      oldest: true,
      async scene() {
        const { id, tasks } = await warehouseRun('failed');
        const body = {
          dry_run: false,
          only_failed: false,
          dag_run_id: id,
          task_ids: ['extract.orders'],
          include_downstream: true,
        };
        const says = `confirm | Rerun extract.orders of warehouse in run ${id}. | 2 task instances | done | 2 of 2 cleared.`;
        return { call: { path: { dag_id: 'warehouse' }, body }, says, state: tasks, from: ENDED, to: 'skipped - -' };
      },
    },
    {
      name: 'clear failed tasks where none has failed',
      route: `POST ${DAG}/clearTaskInstances`,
      async scene() {
        const { id, tasks } = await warehouseRun('failed');
        const says = /\| 0 task instances \| unchanged \| No task instances matched\.$/;
        return {
          call: { path: { dag_id: 'warehouse' }, body: { dry_run: false, dag_run_id: id } },
          says,
          state: tasks,
          from: ENDED,
          to: ENDED,
        };
      },
    },
    {
      name: 'mark a task with what follows it',
      route: `PATCH ${TASK}`,
      oldest: true,
      async scene() {
        const { path, tasks } = await warehouseRun();
        return {
          call: {
            path: { ...path, task_id: 'extract.orders' },
            body: { new_state: 'success', include_downstream: true },
          },
          says: `confirm | Mark task extract.orders as success. | 2 task instances | ${CLEARS} | done | 2 of 2 marked.`,
          state: tasks,
          from: '- - -',
          to: '- success success',
        };
      },
    },
    ...[
      ['a task', TASK, { task_id: 'merge' }, 'write | Change the note on task merge.', ['merge']],
      [
        'a task by its index',
        `${TASK}/{map_index}`,
        { task_id: 'merge', map_index: -1 },
        'write | Change the note on task merge.',
        ['merge'],
      ],
      [
        'a task group',
        `${RUN}/taskGroupInstances/{group_id}`,
        { group_id: 'extract' },
        'confirm | Change the note on the tasks of group extract.',
        ['extract.customers', 'extract.orders'],
      ],
    ].map(([what, route, own, sentence, tasks]) => ({
      name: `change the note of ${what}`,
      route: `PATCH ${route}`,
      async scene() {
        const { path, url } = await warehouseRun();
        const { length } = tasks;
        return {
          call: { path: { ...path, ...own }, body: { note: 'Seen' } },
          says: `${sentence} | ${length} task instances | done | ${length} of ${length} changed.`,
          state: each(tasks, (task) => field(`${url}/taskInstances/${task}`, 'note')),
          from: tasks.map(() => null),
          to: tasks.map(() => 'Seen'),
        };
      },
    })),
    {
      name: 'delete a task instance',
      route: `PATCH ${RUN}/taskInstances`,
      async scene() {
        const { path, tasks } = await warehouseRun();
        return {
          call: { path, body: { actions: [act('delete', 'merge')] } },
          says: 'confirm | Delete these task instances. | 1 task instances | done | 1 of 1 deleted.',
          state: tasks,
          from: '- - -',
          to: '- -',
        };
      },
    },
    {
      name: 'mark one instance of a mapped task',
      route: `PATCH ${TASK}/{map_index}`,
      async scene() {
        const load = `/dags/orders_etl/dagRuns/${encodeURIComponent(airflow.runId)}/taskInstances/load`;
        return {
          call: {
            path: { dag_id: 'orders_etl', dag_run_id: airflow.runId, task_id: 'load', map_index: 0 },
            body: { new_state: 'skipped' },
          },
          says: `confirm | Mark task load[0] as skipped. | 1 task instances | ${CLEARS} | done | 1 of 1 marked.`,
          state: each([0, 1], (index) => field(`${load}/${index}`, 'state')),
          from: ['success', 'failed'],
          to: ['skipped', 'failed'],
        };
      },
    },
    {
      name: 'mark a task group',
      route: `PATCH ${RUN}/taskGroupInstances/{group_id}`,
      async scene() {
        const { path, tasks } = await warehouseRun();
        return {
          call: { path: { ...path, group_id: 'extract' }, body: { new_state: 'success' } },
          says: `confirm | Mark the tasks of group extract as success. | 2 task instances | ${CLEARS} | done | 2 of 2 marked.`,
          state: tasks,
          from: '- - -',
          to: 'success success -',
        };
      },
    },
    {
      name: 'mark one task and delete another',
      route: `PATCH ${RUN}/taskInstances`,
      async scene() {
        const { path, tasks } = await warehouseRun();
        const actions = [act('update', { task_id: 'merge', new_state: 'failed' }), act('delete', 'extract.orders')];
        return {
          call: { path, body: { actions } },
          says: /^confirm \| Delete 1 of the task instances, and apply the other changes listed\. \| 2 task instances \|.* done \| 2 of 2 changed\.$/,
          state: tasks,
          from: '- - -',
          to: '- failed',
        };
      },
    },
    {
      name: 'note a mapped task by its name alone',
      route: `PATCH ${RUN}/taskInstances`,
      async scene() {
        const load = `/dags/orders_etl/dagRuns/${encodeURIComponent(airflow.runId)}/taskInstances/load`;
        return {
          call: {
            path: { dag_id: 'orders_etl', dag_run_id: airflow.runId },
            body: { actions: [act('update', { task_id: 'load', note: 'Seen' })] },
          },
          says: 'confirm | Change the state or note of these task instances. | 2 task instances | done | 2 of 2 changed.',
          state: each([0, 1], (index) => field(`${load}/${index}`, 'note')),
          from: [null, null],
          to: ['Seen', 'Seen'],
        };
      },
    },
    {
      name: 'delete a variable that does not exist',
      route: 'PATCH /api/v2/variables',
      scene: async () => ({
        call: { body: { actions: [act('delete', 'absent')] } },
        says: /\| 1 variables \| refused \| 0 of 1 deleted\.\n.*not found/,
        state: field('/variables/absent', 'value'),
        from: null,
        to: null,
      }),
    },
    {
      name: 'answer a required action',
      route: `PATCH ${TASK}/{map_index}/hitlDetails`,
      scene: async () => ({
        call: {
          path: { dag_id: 'release_gate', dag_run_id: 'release', task_id: 'sign_off', map_index: -1 },
          body: { chosen_options: ['Approve'] },
        },
        says: 'confirm | Answer task sign_off with Approve. | done',
        state: field('/dags/release_gate/dagRuns/release/taskInstances/sign_off/-1/hitlDetails', 'chosen_options'),
        from: null,
        to: ['Approve'],
      }),
    },
    {
      name: 'backfill a paused Dag',
      route: 'POST /api/v2/backfills',
      oldest: true,
      scene: async () => ({
        call: { body: (await backfillOf(false)).body },
        says: 'confirm | Backfill Dag daily_report. | 3 Dag runs | The Dag is paused, so the runs will wait. | done',
        state: await growth('/dags/daily_report/dagRuns'),
        from: 0,
        to: 3,
      }),
    },
    backfill(
      'pause',
      (id) => `write | Pause backfill ${id} of daily_report. | done`,
      (one) => one.is_paused,
      false,
      true,
    ),
    backfill(
      'unpause',
      (id) => `write | Unpause backfill ${id} of daily_report. | done`,
      (one) => one.is_paused,
      true,
      false,
    ),
    backfill(
      'cancel',
      (id) => `confirm | Cancel backfill ${id} of daily_report. | Its queued runs are marked failed. | done`,
      (one) => one.completed_at !== null,
      false,
      true,
    ),
    ...settings({
      noun: 'variable',
      parameter: 'variable_key',
      make: (key, value) => ({ key, value }),
      shown: 'value',
      values: ['red', 'blue'],
      access: 'write',
      bulkAccess: 'write',
    }),
    ...settings({
      noun: 'pool',
      parameter: 'pool_name',
      make: (name, slots) => ({ name, slots, include_deferred: false }),
      shown: 'slots',
      values: [4, 2],
      bulkAccess: 'write',
    }),
    ...settings({
      noun: 'connection',
      parameter: 'connection_id',
      make: (connection_id, host) => ({ connection_id, conn_type: 'http', host }),
      shown: 'host',
      values: ['one.test', 'two.test'],
      access: 'confirm',
      bulkAccess: 'confirm',
    }),
    pool('raise a pool', 9, (id) => `confirm | Raise pool ${id} from 4 to 9 slots. | done`),
    pool('lower a pool', 1, (id) => `write | Change pool ${id}. | done`),
    {
      name: 'delete a Dag',
      route: `DELETE ${DAG}`,
      async scene() {
        await api('POST', '/dags/scrap/dagRuns', { logical_date: null });
        return {
          call: { path: { dag_id: 'scrap' } },
          says: /^confirm \| Delete Dag scrap\. \| Runs deleted with it: 1\. \|[^|]*\| done$/,
          state: field('/dags/scrap', 'dag_id'),
          from: 'scrap',
          to: null,
        };
      },
    },
  ];
}
