import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const NEAR_END = 24;

/** Keeps a scroller at its end while the reader is there, and lets go as soon as they scroll up or open something. */
export function useFollowing(scroller: RefObject<HTMLElement | null>): { isAway: boolean; follow(): void } {
  const following = useRef(true);
  const [isAway, setAway] = useState(false);
  const follow = (): void => {
    following.current = true;
    scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  };

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return;
    const isAtEnd = (): boolean => box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END;
    let lastTop = 0;
    let isPressed = false;
    const update = (): void => {
      if (isAtEnd()) following.current = true;
      else if (box.scrollTop < lastTop) following.current = false;
      lastTop = box.scrollTop;
      setAway(!following.current);
    };
    const observer = new ResizeObserver(() => {
      update();
      // Moving the thread between a press and its release would lose the click.
      if (following.current && !isPressed) follow();
      lastTop = box.scrollTop;
    });
    observer.observe(box);
    observer.observe(box.firstElementChild);
    box.addEventListener('scroll', update);
    box.addEventListener('click', ({ target }) => {
      if ((target as Element).closest('summary, .claim-source, .thread-link')) following.current = false;
    });
    const listening = new AbortController();
    const release = (): void => {
      if (!isPressed) return;
      isPressed = false;
      // After the click, which may let go.
      setTimeout(() => following.current && follow());
    };
    box.addEventListener('pointerdown', ({ button }) => {
      isPressed = button === 0;
    });
    for (const type of ['pointerup', 'pointercancel', 'blur']) addEventListener(type, release, listening);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  return { isAway, follow };
}
