import { describe, expect, test, vi } from 'vitest';
import { Markdown } from '../../../lib/ui/panel/markdown/markdown.tsx';

vi.mock('preact/hooks', () => ({ useMemo: (make) => make(), useState: (value) => [value] }));
vi.mock('../../../lib/ui/panel/icon-button.tsx', () => ({ CopyButton: () => null }));
vi.mock('../../../lib/ui/panel/state/view.ts', () => ({}));
vi.mock('../../../lib/ui/panel/state/status.ts', () => ({
  installation: { peek: () => ({ origin: 'https://console.test', basePath: '' }) },
}));

/** Elements as `tag[href](children)`, and text as it is. */
function outline(node) {
  if (Array.isArray(node)) return node.map(outline).join('');
  if (!node?.type) return node || '';
  if (typeof node.type === 'function') return outline(node.type(node.props));
  return `${node.type}${node.props.href ? `[${node.props.href}]` : ''}(${outline(node.props.children)})`;
}
const shown = (text) => outline(Markdown({ text }));

test('emphasis, lists, tables and code become elements', () => {
  expect(shown('**a** *b* `c < d`\n\n1. e\n2. f')).toBe('p(strong(a) em(b) code(c < d))ol(li(e)li(f))');
  expect(shown('| A |\n|-|\n| 1<br>2 |')).toBe('div(table(thead(tr(th(A)))tbody(tr(td(1br()2)))))');
  expect(shown('```sh\nls <dir> && pwd\n```')).toContain('pre(ls <dir> && pwd)');
});

test('a code block that is still streaming is already a code block', () => {
  expect(shown('```py\nraise Err')).toContain('pre(raise Err)');
});

test.each(['> ', '- ', '1. ', '> - '])('a reply that opens %j 5,000 times is shown to its end', (opening) => {
  expect(shown(`${opening.repeat(5000)}deep\n\nThe end`)).toMatch(/deep.*p\(The end\)$/s);
});

describe('text stays text', () => {
  test('HTML is shown as it was written', () => {
    expect(shown('<script>alert(1)</script>')).toBe('p(<script>alert(1)</script>)');
    expect(shown('a <img src=x onerror=y> b')).toBe('p(a <img src=x onerror=y> b)');
  });

  test('an image is never loaded', () => {
    expect(shown('![chart](https://elsewhere.test/?q=secret)')).toBe('p([image: chart])');
  });

  test.each(['javascript:alert(1)', 'data:text/html,x', 'chrome://settings', 'mailto:a@b.test'])(
    '%s is not a link',
    (address) => expect(shown(`[here](${address})`)).toBe('p(here)'),
  );

  test("a link shows its host unless it is the console's", () => {
    expect(shown('[run](/runs/1)')).toBe('p(a[https://console.test/runs/1](run))');
    expect(shown('[console.test](https://console.test@elsewhere.test/)')).toContain('span( (elsewhere.test))');
  });
});
