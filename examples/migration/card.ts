/** A work package as the unmigrated application passes it around. */
export interface Card {
  readonly id: string;
  readonly lane: string;
  readonly frontmatter: {
    readonly agent?: unknown;
    readonly model?: string | null;
    readonly agent_profile?: string | null;
    readonly role?: string | null;
  };
}

/** A move as the application records it. */
export interface Move {
  readonly from_lane: string;
  readonly to_lane: string;
  readonly force: boolean;
}
