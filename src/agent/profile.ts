import type { Brand } from '../schema/brand.js';
import type { Role } from './role.js';

/** Lists of text under the given names. A list that the file does not set is absent. */
export type ProfileLists<Name extends string> = Readonly<Partial<Record<Name, readonly string[]>>>;

/** A document that a profile draws on, and why. */
export interface ProfileReference {
  readonly id: string;
  readonly rationale: string;
}

/** The content of an `*.agent.yaml`, with defaults filled in at the top level. */
export interface AgentProfile extends Brand<'AgentProfile'> {
  readonly profileId: string;
  readonly name: string;
  readonly purpose: string;
  readonly description: string;
  /** The primary role first. */
  readonly roles: readonly [Role, ...Role[]];
  /** The primary role. */
  readonly role: Role;
  /** A path that is never checked. */
  readonly avatarImage: string | null;
  /** The parent's id. */
  readonly specializesFrom: string | null;
  readonly schemaVersion: '1.0' | '2';
  /** From 0 to 100. */
  readonly routingPriority: number;
  readonly maxConcurrentTasks: number;
  /** A marker in a workflow, such as a human sign-off, rather than an agent. */
  readonly sentinel: boolean;
  readonly model: string | null;
  readonly effort: string | null;
  readonly initializationDeclaration: string;
  readonly capabilities: readonly string[];
  readonly appliesToLanguages: readonly string[];
  readonly specialization: {
    readonly primaryFocus: string;
    readonly secondaryAwareness?: string;
    readonly avoidanceBoundary?: string;
    readonly successDefinition?: string;
  };
  /** What routing matches a task against. */
  readonly specializationContext: ProfileLists<
    | 'languages'
    | 'frameworks'
    | 'filePatterns'
    | 'domainKeywords'
    | 'writingStyle'
    | 'complexityPreference'
  > | null;
  readonly collaboration: ProfileLists<
    | 'handoffTo'
    | 'handoffFrom'
    | 'worksWith'
    | 'outputArtifacts'
    | 'operatingProcedures'
    | 'canonicalVerbs'
  >;
  readonly contextSources: ProfileLists<
    'doctrineLayers' | 'directives' | 'tactics' | 'toolguides' | 'styleguides' | 'additional'
  >;
  readonly modeDefaults: readonly {
    readonly mode: string;
    readonly description: string;
    readonly useCase: string;
  }[];
  readonly directiveReferences: readonly {
    readonly code: string;
    readonly name: string;
    readonly rationale: string;
  }[];
  readonly tacticReferences: readonly ProfileReference[];
  readonly toolguideReferences: readonly ProfileReference[];
  readonly styleguideReferences: readonly ProfileReference[];
  readonly selfReviewProtocol: {
    readonly steps: readonly {
      readonly name: string;
      readonly gate: string;
      readonly command?: string | null;
    }[];
  } | null;
  /** Keys, or items of list keys, to drop after inheritance. Keys are spelled as in the file. */
  readonly excluding: readonly string[] | Readonly<Record<string, readonly string[]>> | null;
  /** Top-level keys that this library does not know, kept so that saving loses nothing. */
  readonly unknownKeys: Readonly<Record<string, unknown>>;
  /** The fields that hold a default because the file does not set them. A child inherits these. */
  readonly defaulted: readonly string[];
}
