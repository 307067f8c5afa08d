import '../../lib/ui/kit/base.css';
import { startFrame } from '../../lib/ui/panel/start.tsx';

startFrame();
