import { render } from 'preact';
import '../../lib/ui/kit/base.css';
import { Popup } from '../../lib/ui/popup/popup.tsx';

render(<Popup />, document.body);
