import { expect, test } from 'vitest';
import { idSources, indexFor, nearestOperations, searchOperations } from '../../../lib/openapi/search.ts';
import { catalogOfRoutes, inQuery, taking, withStrings } from '../../support/routes.ts';

const { operations, document } = catalogOfRoutes({
  'GET /runs': { summary: 'List runs', tags: ['Runs'] },
  'POST /runs': { summary: 'Create a run', tags: ['Runs'] },
  'GET /runs/{id}': { summary: 'Get a run', operationId: 'getRun', tags: ['Runs'] },
  'DELETE /runs/{id}': { summary: 'Delete a run', tags: ['Runs'] },
  'POST /runs/{id}/cancel': { summary: 'Cancel a run', tags: ['Runs'] },
  'GET /runs/{id}/logs': { summary: 'Get logs', tags: ['Runs'] },
  'GET /workPools/{id}/logs': { summary: 'Get logs', tags: ['Work Pools'] },
  'PATCH /workPools/{id}': { summary: 'Update a pool', tags: ['Work Pools'], ...taking(withStrings('is_paused')) },
  'POST /workPools/{id}/restart': { summary: 'Restart a pool', tags: ['Work Pools'] },
  'GET /runs/{id}/token': 'Get the run token',
});
const routes = (request) => searchOperations(operations, request, document).map(({ route }) => route);

test.each([
  ['stop this run', 'POST /runs/{id}/cancel'],
  ['kill run', 'POST /runs/{id}/cancel'],
  ['please abort the run', 'POST /runs/{id}/cancel'],
  ['get rid of a run', 'DELETE /runs/{id}'],
  ['new run', 'POST /runs'],
  ['which runs failed?', 'GET /runs'],
  ['bounce the work pool', 'POST /workPools/{id}/restart'],
  ['pause the pool', 'PATCH /workPools/{id}'],
  ['restarrt', 'POST /workPools/{id}/restart'],
  ['getRun', 'GET /runs/{id}'],
])('"%s" finds %s first', (query, route) => {
  expect(routes({ query })[0]).toBe(route);
});

test('the open screen decides between equal matches', () => {
  expect(routes({ query: 'logs', screenTag: 'Runs' })[0]).toBe('GET /runs/{id}/logs');
  expect(routes({ query: 'logs', screenTag: 'Work Pools' })[0]).toBe('GET /workPools/{id}/logs');
});

test('tag, in any spelling, and kind narrow the list', () => {
  expect(routes({ tag: 'work_pools', kind: 'read' })).toEqual(['GET /workPools/{id}/logs']);
  expect(routes({ query: 'logs', kind: 'write' })).toEqual([]);
});

test('a hidden operation is never found, even by its route', () => {
  const hidden = 'GET /runs/{id}/token';
  for (const query of [undefined, 'token', hidden]) expect(routes({ query })).not.toContain(hidden);
  expect(nearestOperations(operations, hidden).map(({ route }) => route)).not.toContain(hidden);
});

test('one array of operations is indexed once', () => {
  expect(indexFor(operations, document)).toBe(indexFor(operations, document));
});

test.each([
  ['cancel_run', 'POST /runs/{id}/cancel'],
  ['GET /runs/42/logs', 'GET /runs/{id}/logs'],
  ['DELETE /run/{runId}', 'DELETE /runs/{id}'],
])('the wrong id %s is nearest to %s', (wrongId, route) => {
  expect(nearestOperations(operations, wrongId)[0].route).toBe(route);
});

test('weak matches are left out, and a verb alone matches nothing', () => {
  expect(routes({ query: 'restart the work pool' })).not.toContain('GET /runs');
  expect(routes({ query: 'cancel a run' })).not.toContain('GET /runs/{id}/logs');
  expect(routes({ query: 'list unicorns' })).toEqual([]);
});

test.each([
  ['Chinese', ['查询订单列表', '取消一个订单', '删除用户账号'], '帮我取消这个订单'],
  ['Japanese', ['注文の一覧を取得する', '注文をキャンセルする', 'ユーザーを削除する'], '注文をキャンセルしたい'],
  ['Korean', ['주문 목록을 조회합니다', '주문을 취소합니다', '사용자를 삭제합니다'], '주문 취소해줘'],
  ['Thai', ['แสดงรายการคำสั่งซื้อ', 'ยกเลิกคำสั่งซื้อ', 'ลบผู้ใช้'], 'ช่วยยกเลิกคำสั่งซื้อนี้'],
  ['Hindi', ['आदेशों की सूची', 'आदेश रद्द करें', 'उपयोगकर्ता हटाएँ'], 'आदेशों को रद्द करो'],
  ['Russian', ['Список заказов', 'Отмена заказа', 'Удаление пользователя'], 'отменить заказы'],
  ['Arabic', ['قائمة الطلبات', 'إلغاء الطلب', 'حذف المستخدم'], 'إلغاء طلب'],
  ['German', ['Kundenaufträge auflisten', 'Stornierung eines Auftrags', 'Benutzer löschen'], 'Auftrage stornieren'],
  ['Spanish', ['Lista las órdenes', 'Anula una orden', 'Borra un usuario'], 'anular ordenes'],
  ['Turkish', ['Siparişleri listeler', 'Siparişi iptal eder', 'Kullanıcıyı siler'], 'siparişlerin iptali'],
])('a query in %s finds its operation, whatever the form of its words', (_, [list, cancel, other], query) => {
  const own = catalogOfRoutes({ 'GET /a': list, 'POST /b': cancel, 'DELETE /c': other });
  const found = searchOperations(own.operations, { query }, own.document).map(({ route }) => route);
  expect(found[0]).toBe('POST /b');
  expect(found).not.toContain('DELETE /c');
});

test('an operation that needs an id names the read that finds one by name', () => {
  const inPath = (...names) => ({ parameters: names.map((name) => ({ name, in: 'path', required: true })) });
  const own = catalogOfRoutes({
    'GET /film/{film_id}/credits': inPath('film_id'),
    'GET /film/popular': 'Popular films',
    'GET /discover/film': inQuery('year', 'studio_name'),
    'GET /search/film': inQuery('query', 'year'),
    'GET /albums/{id}/tracks/{track_id}': inPath('id', 'track_id'),
    'GET /albums/{id}/tracks': inPath('id'),
    'GET /search': {
      parameters: [...inQuery('q').parameters, { name: 'type', in: 'query', schema: { enum: ['album'] } }],
    },
    'GET /tags/{name}': inPath('name'),
    'GET /tags': 'List tags',
  });
  const sources = (path) =>
    idSources(
      own.operations,
      own.operations.find((one) => one.path === path),
      own.document,
    );
  expect(sources('/film/{film_id}/credits')).toEqual([
    { parameter: 'film_id', route: 'GET /search/film', by: 'query' },
  ]);
  expect(sources('/albums/{id}/tracks/{track_id}')).toEqual([
    { parameter: 'id', route: 'GET /search', by: 'q' },
    { parameter: 'track_id', route: 'GET /albums/{id}/tracks' },
  ]);
  expect(sources('/tags/{name}')).toEqual([]);
});
