import { render } from 'preact';
import { App } from './app.tsx';
import './base.css';

render(<App />, document.body.appendChild(document.createElement('div')));
