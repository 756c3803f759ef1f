// What the sample repository holds. The Linux side makes it, and the Windows side checks against it.

export const WP_IDS = ['WP01', 'WP02', 'WP03', 'WP04', 'WP05'];

export const CHANGE_IDS = ['add-door', 'add-roof', 'add-shelf', 'add-window'] as const;

export const PROJECT_FILES = Object.fromEntries(
  [...CHANGE_IDS, 'archive/2026-01-01-add-floor'].flatMap((folder) => [
    [`openspec/changes/${folder}/.openspec.yaml`, 'schema: spec-driven\n'],
    [`openspec/changes/${folder}/proposal.md`, '# Proposal\n'],
  ]),
);
