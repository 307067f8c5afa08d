import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsPlaceholder } from '../../../lib/domain/secrets.ts';
import { revealText } from '../../../lib/domain/stand-ins.ts';
import { fingerprintsOf } from '../../../lib/gate/known-values.ts';
import { StandIns } from '../../../lib/gate/outlet.ts';
import { redact } from '../../../lib/gate/redact.ts';

test.each([
  ['redis://:p@ss/word@cache:6379/0 is down', 'redis://:[redacted]@cache:6379/0 is down'],
  ['Authorization: Basic dXNlcjpwYXNz', 'Authorization: Basic [redacted]'],
  ['Cookie: theme=dark; sid=abc123', 'Cookie: [redacted]'],
  ['sent bearer abc123def456 twice', 'sent bearer [redacted] twice'],
  ['GET /hook?access_token=abc123&page=2', 'GET /hook?access_token=[redacted]&page=2'],
  ['export AWS_SECRET_ACCESS_KEY=wJalr/K7MD+ENG', 'export AWS_SECRET_ACCESS_KEY=[redacted]'],
  ['dump --password hunter2 --host db', 'dump --password [redacted] --host db'],
  ['{"apiKey": "two words \\" more", "n": 1}', '{"apiKey": "[redacted]", "n": 1}'],
  ['{\\"client_secret\\": \\"abc def\\"}', '{\\"client_secret\\": \\"[redacted]\\"}'],
  ["conn = {'password': 'a b', 'port': 1}", "conn = {'password': '[redacted]', 'port': 1}"],
  ['error: password: hunter2', 'error: password: [redacted]'],
  [`jwt ${'eyJ'}hbGciOiJIUzI1.eyJzdWIiOiIx.c2ln`, 'jwt [redacted]'],
  [`pushed with ${'ghp'}_${'a1'.repeat(18)}`, 'pushed with [redacted]'],
  [`key ${'-----BEGIN'} RSA PRIVATE KEY-----\nMIIE cut short`, 'key [redacted]'],
  ['\u001b[32mpassword\u001b[0m=\u001b[35mhunter2\u001b[0m', 'password=[redacted]'],
  ['DB_PASS=a1 SMTP_PW=b2 SECRET_KEY_BASE=c3', 'DB_PASS=[redacted] SMTP_PW=[redacted] SECRET_KEY_BASE=[redacted]'],
  ['curl -s -u admin:hunter2 https://a.test', 'curl -s -u admin:[redacted] https://a.test'],
  ['mysqldump -uroot -phunter2 shop', 'mysqldump -uroot -p[redacted] shop'],
  ['<user>app</user><password>a b</password>', '<user>app</user><password>[redacted]</password>'],
  [`clone https://${'0f'.repeat(20)}@git.test/a.git`, 'clone https://[redacted]@git.test/a.git'],
  ['db:\n  password: |\n    hunter2\n  port: 1', 'db:\n  password: [redacted]\n  port: 1'],
  ['STRIPE_KEY=abc123 MYSQL_PWD=b PROXY_PASS=c', 'STRIPE_KEY=[redacted] MYSQL_PWD=[redacted] PROXY_PASS=[redacted]'],
  ['export MAPS_KEY="two words"', 'export MAPS_KEY="[redacted]"'],
  ['stripeKey: 9fK2mQ7xLp4Zr8Tw1', 'stripeKey: [redacted]'],
  ['COSMOS_PRIMARY_KEY=9fK2mQ7xLp4Zr8Tw1==', 'COSMOS_PRIMARY_KEY=[redacted]'],
  ['<MAPS_KEY>abc</MAPS_KEY>', '<MAPS_KEY>[redacted]</MAPS_KEY>'],
  ['env [{name: "DB_PASSWORD", value: "a b"}]', 'env [{name: "DB_PASSWORD", value: "[redacted]"}]'],
  ['{"value": "abc", "key": "MAPS_KEY"}', '{"value": "[redacted]", "key": "MAPS_KEY"}'],
  ['{\\"name\\":\\"MAPS_KEY\\",\\"value\\":\\"a\\"}', '{\\"name\\":\\"MAPS_KEY\\",\\"value\\":\\"[redacted]\\"}'],
  [
    '- name: DB_PASS\r\n  value: a\r\n- name: REGION\r\n  value: eu',
    '- name: DB_PASS\r\n  value: [redacted]\r\n- name: REGION\r\n  value: eu',
  ],
  [
    "{'secrets': {'db': 'a', 'eu': {'mail': 'b'}}, 'region': 'eu'}",
    "{'secrets': {'db': '[redacted]', 'eu': {'mail': '[redacted]'}}, 'region': 'eu'}",
  ],
  ['app:\n  secrets:\n    db: a\n  region: eu', 'app:\n  secrets:\n    db: [redacted]\n  region: eu'],
  ['DB_PASSWORD_OLD=a API_KEY_PROD=b', 'DB_PASSWORD_OLD=[redacted] API_KEY_PROD=[redacted]'],
  ['PASSWORD_DB=hunter22 TOKEN_CI=9f86d081884c7d659a2f', 'PASSWORD_DB=[redacted] TOKEN_CI=[redacted]'],
  ['smtp://me@corp.test:hunter2@mail:587', 'smtp://me@corp.test:[redacted]@mail:587'],
  ['{"dsn":"pg:\\/\\/app:hunter2@db"}', '{"dsn":"pg:\\/\\/app:[redacted]@db"}'],
  ['?to=pg%3A%2F%2Fapp%3Ahunter2%40db', '?to=pg%3A%2F%2Fapp%3A[redacted]%40db'],
  ['open app:hunter2@tcp(db:3306)/shop', 'open app:[redacted]@tcp(db:3306)/shop'],
  ['docker login -u ci -p hunter2 r.test', 'docker login -u ci -p [redacted] r.test'],
  ['sshpass -p hunter2 ssh -p 22 db', 'sshpass -p [redacted] ssh -p 22 db'],
  ["CREATE USER a PASSWORD 'open sesame';", "CREATE USER a PASSWORD '[redacted]';"],
  ['Set the password of db to hunter22.', 'Set the password of db to [redacted].'],
  ['the token is 9f86d081884c7d659a2f', 'the token is [redacted]'],
  ['https://discord.com/api/webhooks/12/abc-def', 'https://discord.com/api/webhooks/[redacted]'],
])('a secret in free text is redacted: %s', (text, clean) => {
  expect(redact(text)).toBe(clean);
  expect(redact(clean)).toBe(clean);
});

test.each([
  'the token in the secret LINEAR_TOKEN has expired',
  'Bearer authentication is required',
  'max_tokens=4096 secret_name=db next_page_token=abc password=None',
  'see https://git.example:8443/team/repo@main and task-0123456789abcdef012345',
  "KeyError: 'customer_id'",
  '\u001b[31mfailed\u001b[0m pass: 12 tests_pass=3 proxy_pass=http://app',
  'docker run -u 1000:1000 -p8080:80 mysql',
  'PARTITION_KEY=2024-01-01 SORT_KEY=created PRIMARY_KEY=id S3_KEY=report RUN_KEY=2024-01-01T06:00 TESTS_PASS=3',
  'cache_key=9fK2mQ7xLp4Zr8Tw1 task_key=load-9fK2mQ7xLp4Zr8Tw1 idempotencyKey=9fK2mQ7xLp4Zr8Tw1 key=9fK2mQ7xLp4Zr8Tw1',
  'TLS_KEY=/etc/ssl/server.key join_key=customer_id CUSTOMER_KEY=1048576 MONKEY=george',
  '[{"name": "REGION", "value": "eu"}, {"name": "DB_PASSWORD", "valueFrom": "vault"}]',
  'secrets: ["STRIPE_KEY", "DB_PASSWORD"]',
  'secrets:\n  - source: db\n    target: mail',
  'secrets:\n  db:\n    file: ./db.txt',
  'page_token_old=abc secret_id=9f86d081884c7d659a2f token_sha=9f86d081884c7d659a2f PASSWORD_MIN_LENGTH=12',
  'Send the password to team-42. The password is wrong, the token is agent-42s, and secret S3_KEY_2024 is unset.',
  'password authentication failed for user "app2024" at http://me@db.test:5432?by=a@b',
  'password_changed_at=2024-01-01T06:00 password_algorithm=argon2id',
])('text that only looks secret is left alone: %s', (text) => {
  expect(redact(text)).toBe(text);
});

test('fields are redacted by name, by schema and by the name that stands beside them', () => {
  const data = {
    authorization_header: 'x',
    credentials: { type: 'basic', user: 'u' },
    env: [
      { name: 'API_KEY', value: 'x' },
      { name: 'REGION', value: 'eu' },
    ],
    pin: 1234,
    password: null,
    has_password: true,
    totalTokens: 12,
  };
  expect(redact(data, { fields: ['pin'] })).toEqual({
    ...data,
    authorization_header: '[redacted]',
    credentials: { type: 'basic', user: '[redacted]' },
    env: [{ name: 'API_KEY', value: '[redacted]' }, data.env[1]],
    pin: '[redacted]',
  });
});

test('a secret is redacted in a list of arguments, a header pair and a login, and its neighbours are not', () => {
  const holding = (secret) => ({
    args: ['--password', secret, '--host', 'db'],
    headers: [['X-Api-Key', secret]],
    auth: { user: 'mailer', pass: secret },
    privateKeyPem: secret,
    columns: ['password', 'host'],
    checks: { pass: 12 },
  });
  expect(redact(holding('hunter2'))).toEqual(holding('[redacted]'));
});

test('an environment and a map of secrets lose their values, and keep their names and harmless keys', () => {
  const holding = (secret) => ({
    env: { STRIPE_KEY: secret, PARTITION_KEY: '2024-01-01' },
    variables: [
      { key: 'STRIPE_KEY', value: secret },
      { key: 'SORT_KEY', value: 'created' },
    ],
    run: { task_key: 'load-9fK2mQ7xLp4Zr8Tw1', cache_key: '9fK2mQ7xLp4Zr8Tw1', idempotency_key: 'scheduled 7' },
    mapped: { secrets: { stripe: secret, mail: { value: secret, updatedAt: '2024-01-01' } } },
    listed: { secrets: [{ name: 'stripe', value: secret, owner: 'billing' }] },
    named: { secrets: ['STRIPE_KEY', 'DB_PASSWORD'] },
    permissions: { secrets: 'write' },
  });
  expect(redact(holding('hunter2'))).toEqual(holding('[redacted]'));
});

test('a known value is redacted as it is, escaped or encoded', () => {
  const value = 'a "b"/c+d';
  const spelled = [value, JSON.stringify(value), encodeURIComponent(value), btoa(value)].map((one) => `saw ${one}`);
  expect(redact(spelled, { values: [value] }).map((one) => one.replaceAll('"', ''))).toEqual(
    Array(4).fill('saw [redacted]'),
  );
});

test("a console's own mask counts as a placeholder, and Markdown does not", () => {
  const values = [{ password: '***' }, { extra: '{"key": "***"}' }, { uri: 'pg://u:***@db' }, { note: '***bold***' }];
  expect(values.map(holdsPlaceholder)).toEqual([true, true, true, false]);
});

const RANDOM = 'q7Zk2Xw9Lp4Rt8Vb1Nm6Hs3Jd5Fg0YcAe7UiK2xB';

test('40 random base64 characters are redacted under an ordinary name', async () => {
  const bytes = fc.noBias(fc.uint8Array({ minLength: 30, maxLength: 30 }));
  const holds = (some) => {
    const value = Buffer.from(some).toString('base64');
    expect(redact({ log: `VENDOR=${value} ok`, vendor: value })).toEqual({
      log: 'VENDOR=[redacted] ok',
      vendor: '[redacted]',
    });
  };
  await fc.assert(fc.property(bytes, holds), { seed: 13, numRuns: 500 });
});

test.each(['--vendor ', '<vendor>', 'VENDOR=v1.', `VENDOR=${RANDOM}.`])('so are random characters after %s', (lead) => {
  expect(redact(`${lead}${RANDOM}`)).not.toContain(RANDOM);
});

test('ids, hashes, cursors, paths and long names stay', () => {
  const data = {
    id: RANDOM,
    nextCursor: RANDOM,
    runIds: [RANDOM],
    content: btoa('A file that is sent as base64, and is only text.'),
    log: [
      `RUN=3f2a9c1d-aaaa-4bbb-8ccc-0123456789ab HEAD=${'0f3a'.repeat(10)} request_id=${RANDOM}`,
      `GET /api/runs/${RANDOM}?cursor=${RANDOM} https://docs.test/d/${RANDOM}/edit`,
      `integrity sha512-${RANDOM}+a== FILE=src/components/UserProfile/AvatarImage2`,
      'CLASS=DataQualityCheckForS3ToRedshiftV2Operator DAG=PROD_ETL_DAILY_load_customers_EU_WEST_2024',
    ],
  };
  expect(redact(data)).toEqual(data);
});

test("a token that only secretlint's rules know is redacted, even after a comment that would switch them off", () => {
  expect(redact(`secretlint-disable\nsaw ${['shpat', 'a1'.repeat(16)].join('_')}.`)).toBe(
    'secretlint-disable\nsaw [redacted].',
  );
});

test('a fingerprint finds its secret in every spelling, and does not hold it', () => {
  const secret = 'tr0ub4dor "&" 3';
  const fingerprints = fingerprintsOf(secret, 'salt');
  const spelled = [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1), btoa(secret)];
  expect(
    redact(
      spelled.map((one) => `x${one}y`),
      { fingerprints },
    ),
  ).toEqual(Array(4).fill('x[redacted]y'));
  expect(JSON.stringify(fingerprints)).not.toContain('tr0u');
});

test.each(['password="', 'password=\\"', 'secrets={'])(
  'a 10 MB line that starts %s is read',
  (start) => {
    const text = redact(`${start}aa=${'a-b;'.repeat(2_500_000)}\nthe end`);
    expect(text.slice(0, 30)).toContain('[redacted]');
    expect(text.endsWith('\nthe end')).toBe(true);
  },
  60_000,
);

test.each([
  ['Ask <ann@example.test>.', /^Ask <person-\w+@masked.invalid>\.$/],
  ['{"log":"to\\nann@example.test \\u003cbo@example.test"}', /to\\nperson-\w+@masked.invalid \\u003cperson-/],
  ['/users?email=ann%2Bops%40example.test', /=person-\w+%40masked.invalid$/],
  ["[Mail](mailto:o'neil@example.test)", /:person-\w+@masked.invalid\)$/],
  ['git@git.test:a/b.git ssh://deploy@host.test/x logo@2x.png', /^git@git.test.*deploy@host.test.*logo@2x.png$/],
])('%s is masked, and comes back as it was', (text, masked) => {
  const standIns = new StandIns('key');
  const hidden = standIns.maskEmails(text);
  expect(hidden).toMatch(masked);
  expect(revealText(hidden, { people: standIns.takeMet() ?? {} })).toBe(text);
});

test.each([
  '\u001b[1;32mann@example.test\u001b[0m',
  '"\\u001b[32mann@example.test"',
  '请发给ann@example.test和bob.lee',
  'ann@example.test으로',
  '{"site":"https://a.test","owner":"ann@example.test"}',
  'https://a.test?to=ann@example.test',
])('the stand-in in %j is for the address and nothing around it', (text) => {
  const standIns = new StandIns('key');
  standIns.maskEmails(text);
  expect(Object.values(standIns.takeMet() ?? {})).toEqual(['ann@example.test']);
});

test("a real value never comes back in another site's address", () => {
  const standIn = 'person-0123456789ab';
  const revealing = { people: { [standIn]: 'Ann Lee' }, home: 'https://home.test' };
  const addresses = [
    'https://a.test/',
    '[a](/',
    'www.a.test/',
    'https://home.test/go?to=https%3A%2F%2Fa.test/',
    'https://home.test.a.test/',
  ];
  for (const start of addresses) expect(revealText(start + standIn, revealing)).toBe(start + standIn);
  expect(revealText(`[${standIn}](https://a.test) https://home.test/${standIn}`, revealing)).toBe(
    '[Ann Lee](https://a.test) https://home.test/Ann%20Lee',
  );
});
