import type { FileResult, Folder } from '../format/folder.js';
import { MARKDOWN_LIMIT } from '../format/limits.js';
import { inFile, type FileCode, type Problem } from '../problem/problem.js';
import { withoutCR } from '../text/lines.js';
import { withoutBOM } from '../text/text.js';
import { specOf, type Spec } from './spec.js';
import { SPEC_FILE, specFilesIn } from './spec-files.js';

/** A main spec of a project. */
export interface CapabilitySpec extends Spec {
  /** The path of its folder under `openspec/specs`, such as `hall/lamp`. */
  readonly capability: string;
  readonly file: string;
}

const MAIN_SPECS = 'openspec/specs';

function mainSpecOf(project: Folder, capability: string): FileResult<CapabilitySpec | null> {
  const path = `${MAIN_SPECS}/${capability}/${SPEC_FILE}`;
  const file = project.nameOf(path);
  return project.text(path, MARKDOWN_LIMIT).map((text) => {
    if (text === null) return null;
    const spec = specOf(withoutCR(withoutBOM(text)));
    const diagnostics = spec.diagnostics.map((found) => inFile(file, { ...found, capability }));
    return { capability, file, ...spec, diagnostics };
  });
}

/** Reads a capability's main spec when it is first asked for. Null when there is none. */
export function specFinder(
  project: Folder,
): (capability: string) => FileResult<CapabilitySpec | null> {
  const known = new Map<string, FileResult<CapabilitySpec | null>>();
  return (capability) => {
    const spec = known.get(capability) ?? mainSpecOf(project, capability);
    known.set(capability, spec);
    return spec;
  };
}

/** Sorted by capability. With the `findSpec` that changes also use, no spec is read twice. */
export function mainSpecsOf(
  project: Folder,
  findSpec = specFinder(project),
): { specs: CapabilitySpec[]; diagnostics: Problem<FileCode>[] } {
  const { capabilities, problems } = specFilesIn(project, MAIN_SPECS);
  const results = capabilities.map((capability) => findSpec(capability));
  return {
    specs: results.flatMap((result) => result.unwrapOr(null) ?? []),
    diagnostics: [
      ...problems,
      ...results.flatMap((result) => (result.isErr() ? result.error : [])),
    ],
  };
}
