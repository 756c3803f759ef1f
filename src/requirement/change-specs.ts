import type { Folder } from '../format/folder.js';
import { MARKDOWN_LIMIT } from '../format/limits.js';
import { inFile, type FileCode, type Problem } from '../problem/problem.js';
import { withoutBOM } from '../text/text.js';
import { merge } from './apply.js';
import type { specFinder } from './capabilities.js';
import type { Delta } from './delta.js';
import { deltaFileOf, type DeltaFile } from './delta-file.js';
import { error, isRefusal, type DeltaRefusal, type SpecDiagnostic } from './diagnostic.js';
import { retirementRefusal } from './retirement.js';
import { SPEC_FILE, specFilesIn } from './spec-files.js';

/** A delta, and where in its change it is written. */
export type ChangeDelta = Delta & { readonly capability: string; readonly file: string };

/** A reason why `openspec archive` would refuse a change. */
export type ArchiveBlocker = DeltaRefusal & { readonly file: string };

export interface ChangeFacts {
  readonly isArchived: boolean;
  readonly skipSpecs: boolean;
  readonly retireCapabilities: boolean;
  /** Whether OpenSpec accepts `.openspec.yaml` and its schema. It honours the two keys only then. */
  readonly isMetadataValid: boolean;
  readonly findSpec: ReturnType<typeof specFinder>;
}

type FileDiagnostic = SpecDiagnostic & { readonly file: string };

interface Reading {
  readonly deltas: readonly ChangeDelta[];
  readonly diagnostics: readonly FileDiagnostic[];
}

const within = (file: string, found: SpecDiagnostic): FileDiagnostic => ({
  file,
  ...inFile(file, found),
});

const unreadable = (problem: Problem<FileCode>): SpecDiagnostic => ({
  ...problem,
  severity: 'error',
});

const readDeltaFile = (project: Folder, path: string) =>
  project
    .text(path, MARKDOWN_LIMIT)
    .map((text) => (text === null ? null : deltaFileOf(withoutBOM(text))));

function compareWithMain(
  file: DeltaFile,
  capability: string,
  facts: ChangeFacts,
): SpecDiagnostic[] {
  if (facts.isArchived || file.deltas.length === 0) return [];
  const mayRetire = facts.retireCapabilities && facts.isMetadataValid;
  return facts.findSpec(capability).match(
    (spec) =>
      merge(spec, file).remarks.flatMap((remark) =>
        mayRetire && remark.code === 'spec-emptied' ? retirementRefusal(spec, remark) : remark,
      ),
    (problem) => [unreadable(problem)],
  );
}

function readCapability(
  project: Folder,
  specs: string,
  capability: string,
  facts: ChangeFacts,
): Reading {
  const path = `${specs}/${capability}/${SPEC_FILE}`;
  const file = project.nameOf(path);
  const read = readDeltaFile(project, path);
  const diagnostics = read.match(
    (found) => (found ? [...found.diagnostics, ...compareWithMain(found, capability, facts)] : []),
    (problem) => [unreadable(problem)],
  );
  return {
    deltas: (read.unwrapOr(null)?.deltas ?? []).map((delta) => ({ ...delta, capability, file })),
    diagnostics: diagnostics.map((found) => within(file, { ...found, capability })),
  };
}

/** Notes may lie beside the deltas, but not a file that looks like one and that archiving would pass over. */
function checkOtherFile(project: Folder, specs: string, name: string): FileDiagnostic[] {
  if (!name.toLowerCase().endsWith('.md')) return [];
  const file = project.nameOf(`${specs}/${name}`);
  const read = readDeltaFile(project, `${specs}/${name}`);
  if (read.isErr()) return [within(file, unreadable(read.error))];
  const isNote = read.value?.diagnostics.some(({ code }) => code === 'sections-missing');
  if (!read.value || (isNote && name !== SPEC_FILE)) return [];
  const message = `Archiving reads deltas only from specs/<capability>/${SPEC_FILE}. Move this file's content there.`;
  return [within(file, error('delta-misplaced', { line: 1 }, message))];
}

function checkSkipping(facts: ChangeFacts, hasFiles: boolean): SpecDiagnostic[] {
  if (!facts.skipSpecs) return [];
  if (!facts.isMetadataValid) {
    const message =
      'OpenSpec refuses "skip_specs" while this file or its schema is invalid. Mend that first.';
    return [{ severity: 'error', code: 'skip-specs-invalid', message }];
  }
  const message =
    'The change sets "skip_specs", but has files under specs. Remove the key, or the files.';
  return hasFiles ? [{ severity: 'error', code: 'skip-specs-conflict', message }] : [];
}

const NO_DELTAS: SpecDiagnostic = {
  severity: 'warning',
  code: 'no-deltas',
  message: `The change has no deltas yet. Write them in specs/<capability>/${SPEC_FILE}, or set "skip_specs: true" in .openspec.yaml.`,
};

/** Reads a change's `specs` folder. An archived change is not compared with the main specs, and nothing blocks it. */
export function changeSpecsOf(
  project: Folder,
  directory: string,
  facts: ChangeFacts,
): { deltas: ChangeDelta[]; archiveBlockers: ArchiveBlocker[]; diagnostics: SpecDiagnostic[] } {
  const specs = `${directory}/specs`;
  const { capabilities, others, problems } = specFilesIn(project, specs);
  const readings = capabilities.map((capability) =>
    readCapability(project, specs, capability, facts),
  );
  const deltas = readings.flatMap((reading) => reading.deltas);
  const unread = [
    ...problems.map((problem) => within(project.nameOf(specs), unreadable(problem))),
    ...others.flatMap((name) => checkOtherFile(project, specs, name)),
  ];
  const isSkipped = facts.skipSpecs && facts.isMetadataValid;
  const lacksDeltas = deltas.length === 0 && unread.length === 0 && !isSkipped;
  const diagnostics = [
    ...checkSkipping(facts, capabilities.length + others.length > 0).map((found) =>
      within(project.nameOf(`${directory}/.openspec.yaml`), found),
    ),
    ...unread,
    ...readings.flatMap((reading) => reading.diagnostics),
    ...(lacksDeltas ? [within(project.nameOf(directory), NO_DELTAS)] : []),
  ];
  return {
    deltas,
    archiveBlockers: facts.isArchived ? [] : diagnostics.filter(isRefusal),
    diagnostics,
  };
}
