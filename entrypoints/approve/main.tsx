import { render } from 'preact';
import '../../lib/ui/kit/pages.css';
import { cardWindowPlaceSchema } from '../../lib/domain/card.ts';
import { CardWindow } from '../../lib/ui/cards/card-window.tsx';

const place = cardWindowPlaceSchema.parse(Object.fromEntries(new URLSearchParams(location.search)));
render(<CardWindow place={place} />, document.body);
