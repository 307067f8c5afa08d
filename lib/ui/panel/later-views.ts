export { MentionMenu } from './composer/mention-menu.tsx';
export { History } from './history/history.tsx';
export { RunView } from './thread/run-view.tsx';
