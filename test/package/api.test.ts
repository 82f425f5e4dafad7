import { readdirSync, readFileSync } from "node:fs";
import ts from "typescript";
import { expect, it } from "vitest";

const printer = ts.createPrinter({ removeComments: true });
const ENTRIES = ["index.d.ts", "matchers.d.ts", "measure.d.ts", "server.d.ts", "vitest.d.ts"];

const files = readdirSync("dist")
  .filter((name) => name.endsWith(".d.ts"))
  .map((name) => ts.createSourceFile(name, readFileSync(`dist/${name}`, "utf8"), ts.ScriptTarget.Latest));

function exportsOf(entry: string) {
  return files
    .find(({ fileName }) => fileName === entry)!
    .statements.filter(ts.isExportDeclaration)
    .flatMap(({ exportClause }) => (exportClause && ts.isNamedExports(exportClause) ? exportClause.elements : []))
    .map(({ name }) => `export ${name.text} from ${entry}`)
    .sort();
}

// Sorted and without comments, so that only a change to the API changes the report.
const declarations = files
  .flatMap((file) =>
    file.statements
      .filter((statement) => !ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement))
      .map((statement) => printer.printNode(ts.EmitHint.Unspecified, statement, file)),
  )
  .sort();

it("has the public API of the committed report (`npm run update` accepts a change)", async () => {
  const report = [ENTRIES.flatMap(exportsOf).join("\n"), ...declarations].join("\n\n");
  await expect(`${report}\n`).toMatchFileSnapshot("api-report.txt");
});

it("declares nothing of the engine or of a dependency", () => {
  expect(declarations.join("\n")).not.toMatch(
    /(class|interface|type) (World|Cluster|LiveObject|Clock|Engine|Hosts|Store)\b/,
  );
  const imported = files.flatMap(({ text }) => ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName));
  expect(imported.filter((name) => !name.startsWith("./") && name !== "vitest")).toEqual([]);
});
