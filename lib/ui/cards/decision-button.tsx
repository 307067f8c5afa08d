import type { ComponentChildren, JSX, RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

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

const STEADY_MS = 600;
/** The page sets the frame's size, and could leave room for the button alone. */
const MIN_SIDE = 240;

/** `settling` is a moment in which the frame is in plain view, but has not been for long. */
export type Sight = 'settling' | 'proven' | 'unproven';

/** IntersectionObserver v2, which only Chromium has. */
type Entry = IntersectionObserverEntry & { isVisible?: boolean };

/** Whether the browser vouches that nothing covers, fades, distorts or crops this frame. */
export function useSight(isNeeded: boolean): Sight {
  const [sight, setSight] = useState<Sight>('settling');
  useEffect(() => {
    if (!isNeeded) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    // The frame's whole area is watched through an element on top of all else, so only the page can cover it.
    const pane = Object.assign(document.createElement('div'), { className: 'card-pane' });
    const options = { threshold: [0, 0.98], trackVisibility: true, delay: 100 };
    const observer = new IntersectionObserver((entries: Entry[]) => {
      const { isVisible, intersectionRatio = 0 } = entries.at(-1) ?? {};
      const isPlain = isVisible && intersectionRatio >= 0.98 && Math.min(innerWidth, innerHeight) >= MIN_SIDE;
      clearTimeout(timer);
      // Approval ends at once. Other changes wait, so that a passing doubt does not swap the button.
      setSight((before) => (before === 'proven' ? 'settling' : before));
      timer = setTimeout(() => setSight(isPlain ? 'proven' : 'unproven'), STEADY_MS);
    }, options);
    const lookAgain = (): void => {
      observer.unobserve(pane);
      observer.observe(pane);
    };
    document.body.append(pane);
    observer.observe(pane);
    addEventListener('resize', lookAgain);
    return () => {
      removeEventListener('resize', lookAgain);
      observer.disconnect();
      pane.remove();
      clearTimeout(timer);
    };
  }, [isNeeded]);
  return isNeeded ? sight : 'proven';
}

interface DecisionButtonProps {
  decision: 'approve' | 'allow' | 'reject';
  tone?: 'primary' | 'danger';
  disabled: boolean;
  onDecide(): void;
  children: ComponentChildren;
}

/** Answers only to a press that began on it while it was enabled: never to a held key or half of a double click. */
export function DecisionButton({ decision, tone, disabled, onDecide, children }: DecisionButtonProps): JSX.Element {
  const isHeld = useRef(false);
  const pressed = useRef(false);
  return (
    <button
      type="button"
      class={`button ${tone ?? ''}`}
      data-decision={decision}
      disabled={disabled}
      onKeyDown={(event) => {
        isHeld.current = event.repeat;
      }}
      onPointerDown={() => {
        pressed.current = !disabled;
      }}
      onClick={({ isTrusted, detail }) => {
        // A click with no count comes from the keyboard or from assistive technology.
        const isFresh = detail === 0 ? !isHeld.current : pressed.current && detail === 1;
        pressed.current = false;
        isHeld.current = false;
        if (isTrusted && isFresh) onDecide();
      }}
    >
      {children}
    </button>
  );
}
