export { History } from './history/history.tsx';
export { RunView } from './thread/run-view.tsx';
