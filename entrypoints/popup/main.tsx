import { render } from 'preact';
import { browser } from 'wxt/browser';
import '../../lib/ui/kit/pages.css';
import { Popup } from '../../lib/ui/popup/popup.tsx';

// `?tab=` names the tab when the popup is opened as a page, as the command line does.
const query = new URLSearchParams(location.search);
const named = query.get('tab');
const [tab] = named
  ? [await browser.tabs.get(Number(named))]
  : await browser.tabs.query({ active: true, currentWindow: true });

render(<Popup tab={query.has('inbox') ? undefined : tab} />, document.body);
