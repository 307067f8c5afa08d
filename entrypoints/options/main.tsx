import { render } from 'preact';
import '../../lib/ui/kit/pages.css';
import { Options } from '../../lib/ui/options/options.tsx';

render(<Options />, document.body);
