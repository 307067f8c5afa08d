import { useEffect, useMemo, useState } from 'preact/hooks';
import { KEPT_DAYS } from '../../domain/files/file.ts';
import { readFile } from '../../store/files.ts';
import { revealed, revealing } from '../kit/stand-ins.tsx';
import { shownId } from '../panel/state/shown.ts';
import { owner } from '../panel/state/status.ts';

export const GONE = `This file is not in the workspace. Files are deleted ${KEPT_DAYS} days after their last use.`;

const inJson = (value: string): string => JSON.stringify(value).slice(1, -1);

/** The text of a file of the conversation that is shown: undefined while it loads, and null if there is none. */
export function useFileText(name: string, format?: 'html'): string | null | undefined {
  const [text, setText] = useState<string | null>();
  useEffect(() => {
    readFile({ ownerKey: owner.peek() ?? '', conversationId: shownId.peek() }, name)
      .then((file) => file?.content.text() ?? null)
      .then(setText, () => setText(null));
  }, [name]);
  // A page gets the real values only once it is parsed, since here they could land in an attribute.
  return useMemo(
    () => (text && format !== 'html' ? revealed(text, /^\s*[[{]/.test(text) ? inJson : undefined) : text),
    [text, revealing.value],
  );
}
