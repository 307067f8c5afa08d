import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';

const ARMING_MS = 600;

/**
 * Whether a card has been shown for a moment in which no key or button was down. A press that was meant for
 * whatever stood there before starts the wait again, and so does a panel that was hidden and comes back.
 */
export function useArmed(buttons: RefObject<HTMLElement | null>): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    let timer: ReturnType<typeof setTimeout> | undefined;
    let inView = false;
    let isArmed = false;
    const wait = (): void => {
      clearTimeout(timer);
      isArmed = false;
      setArmed(false);
      if (!inView || document.hidden) return;
      timer = setTimeout(() => {
        isArmed = true;
        setArmed(true);
      }, ARMING_MS);
    };
    const observer = new IntersectionObserver((entries) => {
      const isShown = (entries.at(-1)?.boundingClientRect.width ?? 0) > 0;
      if (isShown === inView) return;
      inView = isShown;
      wait();
    });
    if (buttons.current) observer.observe(buttons.current);
    document.addEventListener('visibilitychange', wait, options);
    for (const type of ['pointerdown', 'pointerup', 'keydown'])
      addEventListener(type, () => isArmed || wait(), options);
    return () => {
      stop.abort();
      observer.disconnect();
      clearTimeout(timer);
    };
  }, [buttons]);
  return armed;
}
