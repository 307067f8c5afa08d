import * as z from 'zod';

// zod otherwise probes for eval, which the extension's content security policy reports.
z.config({ jitless: true });

export { z };
