import { brief } from '../../catalog/brief.ts';
import { holding, startingWith } from '../../catalog/wording.ts';
import { phraseOf } from '../../catalog/words.ts';
import type { Access } from '../../domain/effect.ts';
import { loadCatalog } from '../../openapi/load.ts';
import type { Catalog } from '../../openapi/operation.ts';
import type { McpTool } from '../offscreen-tasks.ts';

const TOOL_NAME = /^[\w./:-]{1,128}$/;
const DESTROYS = holding('delete remove destroy drop purge wipe erase truncate revoke terminate kill cancel reset');
const CHANGES = startingWith(
  'create add update edit set write send post put patch insert upload deploy grant move rename',
);
const LOOKS = startingWith('get list search find read describe show fetch count');

/** A server's word can make a tool a read, but not against the tool's own name. */
export function accessOf({ name, annotations }: McpTool, trustReadOnly: boolean): Access {
  const words = phraseOf(name);
  const onlyLooks = LOOKS.test(words) && !/\b(and|or|then)\b/.test(words);
  if (DESTROYS.test(words) && !onlyLooks) return 'confirm';
  if (annotations?.readOnlyHint) return trustReadOnly && !CHANGES.test(words) ? 'read' : 'write';
  // By the protocol, a tool may destroy unless it says that it does not.
  return annotations?.destructiveHint === false ? 'write' : 'confirm';
}

/** Each schema's own references have to lead to where the schema now stands. */
function documentOf(tools: McpTool[]): string {
  const schemas = tools.map(({ inputSchema }, index) => {
    const text = JSON.stringify(inputSchema).replaceAll('"$ref":"#', `"$ref":"#/components/schemas/tool${index}`);
    return [`tool${index}`, JSON.parse(text)];
  });
  const paths = tools.map((_, index) => {
    const content = { 'application/json': { schema: { $ref: `#/components/schemas/tool${index}` } } };
    return [`/${index}`, { post: { requestBody: { required: true, content } } }];
  });
  return JSON.stringify({
    openapi: '3.1.0',
    paths: Object.fromEntries(paths),
    components: { schemas: Object.fromEntries(schemas) },
  });
}

/** A server's tools as operations, so that they are searched, described and checked by the same code. */
export function toolCatalog(listed: McpTool[], trustReadOnly: boolean): Catalog {
  // Two tools of one name could disagree on what a call does, so neither is offered.
  const byName = Map.groupBy(listed, ({ name }) => name);
  const tools = listed.filter(({ name }) => TOOL_NAME.test(name) && byName.get(name)?.length === 1);
  const catalog = loadCatalog(documentOf(tools));
  const operations = catalog.operations.flatMap((operation) => {
    const tool = tools[Number(operation.path.slice(1))];
    if (!tool) return [];
    const { name, title, description = '' } = tool;
    const summary = brief(description, 160) || brief(title ?? tool.annotations?.title, 160);
    const path = `/${phraseOf(name).replace(/^\w+ /, '').replaceAll(' ', '_')}`;
    return { ...operation, id: name, route: name, path, summary, description, access: accessOf(tool, trustReadOnly) };
  });
  return { ...catalog, operations };
}
