// Bundles the application into the folder of classes that is given, from where the server reads it.
import { build } from 'esbuild';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { argv } from 'node:process';

const outdir = `${argv[2] ?? 'target/classes'}/console/web`;
const { metafile } = await build({
  entryPoints: { console: 'src/main/ts/main.tsx', index: 'src/main/ts/index.html' },
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
  target: 'es2022',
  loader: { '.html': 'copy', '.woff2': 'file' },
  assetNames: 'inter',
  logLevel: 'warning',
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /^node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
);
const licences = [...packages].sort().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name}: ${license}\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
});
writeFileSync(`${outdir}/licences.txt`, licences.join('\n\n'));
