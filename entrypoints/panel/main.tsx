import { render } from 'preact';
import '../../lib/ui/kit/base.css';
import { Panel } from '../../lib/ui/panel/panel.tsx';

render(<Panel />, document.body);
