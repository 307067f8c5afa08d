import { findOperation, type OperationSummary, type Operations, type PlainRead } from '../catalog/operation.ts';
import type { OpenEditor } from '../domain/editor.ts';
import type { Connection } from '../domain/effect.ts';
import type { ConversationEvent } from '../domain/events.ts';
import type { Identity, Installation } from '../domain/installation.ts';
import type { Page, Pointer } from '../domain/page-messages.ts';
import type { SearchService } from '../domain/web.ts';
import type { AppliedProfile } from '../profiles/rules.ts';
import type { MentionKind } from '../profiles/schema/mentions.ts';
import type { Settings } from '../settings/schema.ts';
import type { RunOffscreen } from './offscreen-tasks.ts';

/** What the tools may know of a console. */
export interface ConsoleFacts {
  installation: Installation;
  /** As it holds for the console's version, with the document's hints among its rules. */
  profile?: AppliedProfile;
  /** Why less is known than could be: the profile is for other versions, or a document was refused. */
  notice?: string;
  /** With the profile's access applied. */
  catalog: { operations: readonly OperationSummary[] };
  /** Those of its GraphQL endpoint, likewise. */
  graphql?: { operations: readonly OperationSummary[] };
  /** What an address says is open, for a console whose profile has no screens. */
  guessPlace(address: string): Pick<Pointer, 'open' | 'tag' | 'operations'>;
  /** What `diagnose` and `check_health` go by where no profile guides them. */
  plainReads(): PlainRead[];
  /** The main reads that the screen at this URL made, each as a line of the pointer. */
  screenReads(url: string): Promise<string[]>;
  /** Waits briefly for the requests of a screen that has just opened, and takes in what they show. */
  followMove(): Promise<void>;
}

export function findOnConsole({ catalog, graphql }: ConsoleFacts, idOrRoute: string): OperationSummary | undefined {
  return findOperation(catalog.operations, idOrRoute) ?? findOperation(graphql?.operations ?? [], idOrRoute);
}

/** One installation, as the person who is signed in to it. */
export interface OpenConsole extends ConsoleFacts {
  /** What `@` finds at this address, for a console whose profile does not say. */
  guessMentions(address: string, open: Pointer['open']): MentionKind[];
  /** Asks afresh. Throws `signed_out`. */
  identify(): Promise<Identity>;
  /** The person's own credentials, for redaction by value. */
  credentialValues(): Promise<string[]>;
  /** `project` is empty outside any project, and where there are none. */
  connect(visit: { project: string; role?: string; page: Page }): Connection & Operations;
}

/** A connection beyond the run's own console, whose operations the model reaches by ids such as `tracker:create_issue`. */
export interface Integration extends Connection, Operations {
  name: string;
  /** What stands before the colon. */
  handle: string;
  /** Who receives its requests. Unless it has a `side`, a read that would tell it something private asks first. */
  address: string;
}

/** What a kind of connection is given when a run starts. */
export interface Surroundings {
  home: OpenConsole;
  settings: Settings;
  runOffscreen: RunOffscreen;
  /** A short name for the model, which no other connection of the run has. */
  handleFor(name: string): string;
  /** Another console that the person has enabled, and a tab of it. Throws once the copilot is off there. */
  openOther(installationId: string): Promise<{ session: OpenConsole; page: Page }>;
  requireOn(installationId: string): Promise<unknown>;
  openEditors(installation: Installation): Promise<OpenEditor[]>;
}

/**
 * The connections of one kind that a run may reach. It reads settings alone, so a run that uses none waits for none.
 * One with tools of its own, as the web has, need not be an `Integration`.
 */
export type ConnectionKind = (surroundings: Surroundings) => Promise<(Integration | Connection)[]>;

/** What a run may reach beyond its own console. Nothing here has been contacted yet. */
export interface Integrations {
  others: Integration[];
  opensPages: boolean;
  search?: SearchService;
  history(): Promise<ConversationEvent[]>;
}

/** Gives each name a handle, and none twice. */
export function handleGiver(): Surroundings['handleFor'] {
  const given = new Set<string>();
  return (name) => {
    const stem =
      name
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-') ?? 'other';
    let handle = stem;
    for (let count = 2; given.has(handle); count++) handle = `${stem}-${count}`;
    given.add(handle);
    return handle;
  };
}
