// Checks the reports in api/ against the built package. With --write, updates them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { PROJECT } from './support/tarball.js';

const configObjectFullPath = join(PROJECT, 'api-extractor.json');
const base = ExtractorConfig.loadFile(configObjectFullPath);

for (const entry of ['index', 'node', 'openspec', 'lease', 'legacy', 'eslint']) {
  const config = ExtractorConfig.prepare({
    configObjectFullPath,
    packageJsonFullPath: join(PROJECT, 'package.json'),
    configObject: {
      ...base,
      mainEntryPointFilePath: join(PROJECT, 'dist', `${entry}.d.ts`),
      // The other entry points mostly borrow their unexported types from the first.
      apiReport: {
        ...base.apiReport,
        enabled: true,
        reportFileName: entry,
        includeForgottenExports: entry === 'index',
      },
    },
  });
  const { succeeded } = Extractor.invoke(config, { localBuild: process.argv.includes('--write') });
  const report = readFileSync(join(PROJECT, 'api', `${entry}.api.md`), 'utf8');
  const undocumented = [...report.matchAll(/^\/\/ @public \(undocumented\)\n(export .*)/gm)].map(
    ([, line]) => line,
  );
  for (const line of undocumented) console.error(`No doc comment: ${line ?? ''}`);
  if (!succeeded || undocumented.length > 0) process.exitCode = 1;
}
console.log(
  process.exitCode
    ? 'To accept a change of the API, run: npm run api -- --write'
    : 'The API reports are current.',
);
