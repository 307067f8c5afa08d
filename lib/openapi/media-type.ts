export const JSON_TYPE = 'application/json';
export const FORM_TYPE = 'application/x-www-form-urlencoded';
export const MULTIPART_TYPE = 'multipart/form-data';

export const isJsonType = (mediaType: string): boolean => /[/+]json\s*(;|$)/i.test(mediaType);
export const isXmlType = (mediaType: string): boolean => /[/+]xml\s*(;|$)/i.test(mediaType);
export const isMergePatch = (mediaType: string): boolean => mediaType.includes('merge-patch');

/** The easiest to write and read exactly. A wildcard is taken as JSON. */
export function preferredType(mediaTypes: string[]): string | undefined {
  const preferences: ((mediaType: string) => boolean)[] = [
    (type) => type.startsWith(JSON_TYPE) && isJsonType(type),
    isMergePatch,
    isJsonType,
    (type) => type.includes('*'),
    (type) => type.startsWith(FORM_TYPE),
    (type) => type.startsWith(MULTIPART_TYPE),
  ];
  return preferences.map((prefers) => mediaTypes.find(prefers)).find(Boolean) ?? mediaTypes[0];
}
