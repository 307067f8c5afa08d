import {
  BRIDGE_VERSION,
  EDITOR_ATTRIBUTE,
  MAX_RESPONSE_LENGTH,
  REQUEST_EVENT,
  RESPONSE_EVENT,
} from '../../../bridge/protocol.ts';

const refusal = (error: string): string => JSON.stringify({ error });

/** Passes a call to the page's editor and gives its response unread. The worker decides how long to wait. */
export function askEditor(call: string): Promise<string> {
  if (!document.documentElement.hasAttribute(EDITOR_ATTRIBUTE)) return Promise.resolve(refusal('No editor is open.'));
  const id = crypto.getRandomValues(new Uint32Array(2)).join('-');
  return new Promise((resolve) => {
    document.addEventListener(RESPONSE_EVENT, function onResponse(event) {
      const { detail } = event as CustomEvent<unknown>;
      if (typeof detail !== 'string' || !detail.includes(id)) return;
      document.removeEventListener(RESPONSE_EVENT, onResponse);
      const isTooLong = detail.length > MAX_RESPONSE_LENGTH;
      resolve(isTooLong ? refusal(`The editor offers more than ${MAX_RESPONSE_LENGTH} characters.`) : detail);
    });
    const detail = JSON.stringify({ version: BRIDGE_VERSION, id, ...JSON.parse(call) });
    document.dispatchEvent(new CustomEvent(REQUEST_EVENT, { detail }));
  });
}
