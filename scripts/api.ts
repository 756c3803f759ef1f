// Checks the reports in api/ and the reference in docs/api/ against the built package. With --write,
// updates them.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { referencePages } from './api/reference.js';
import { PROJECT } from './support/tarball.js';

const ENTRIES = ['index', 'openspec', 'lease', 'node', 'legacy', 'testing', 'eslint'];
const shouldWrite = process.argv.includes('--write');

const configObjectFullPath = join(PROJECT, 'api-extractor.json');
const base = ExtractorConfig.loadFile(configObjectFullPath);

const reportOf = (entry: string) => readFileSync(join(PROJECT, 'api', `${entry}.api.md`), 'utf8');

/** An entry point may use a type that one before it exports. Any other type in a signature must be its own. */
const exported = new Set<string>();

for (const entry of ENTRIES) {
  const config = ExtractorConfig.prepare({
    configObjectFullPath,
    packageJsonFullPath: join(PROJECT, 'package.json'),
    configObject: {
      ...base,
      mainEntryPointFilePath: join(PROJECT, 'dist', `${entry}.d.ts`),
      apiReport: { ...base.apiReport, enabled: true, reportFileName: entry },
    },
  });
  const { succeeded } = Extractor.invoke(config, {
    localBuild: shouldWrite,
    messageCallback: (message) => {
      const name =
        message.messageId === 'ae-forgotten-export'
          ? /"([^"$]+)/.exec(message.text)?.[1]
          : undefined;
      if (name !== undefined && exported.has(name)) message.logLevel = ExtractorLogLevel.None;
    },
  });
  const report = reportOf(entry);
  for (const [, name = ''] of report.matchAll(
    /^export (?:declare )?(?:type|interface|enum|class|const) (\w+)/gm,
  ))
    exported.add(name);
  const undocumented = [...report.matchAll(/^\/\/ @public \(undocumented\)\n(export .*)/gm)].map(
    ([, line]) => line,
  );
  for (const line of undocumented) console.error(`No doc comment: ${line ?? ''}`);
  if (!succeeded || undocumented.length > 0) process.exitCode = 1;
}

for (const [path, page] of referencePages(ENTRIES)) {
  const file = join(PROJECT, path);
  if (shouldWrite) writeFileSync(file, page);
  else if (!existsSync(file) || readFileSync(file, 'utf8') !== page) {
    console.error(`${path} is stale.`);
    process.exitCode = 1;
  }
}
console.log(
  process.exitCode
    ? 'To accept a change of the API, run: npm run api -- --write'
    : 'The API reports and the reference are current.',
);
