// Each type is derived from its schema. These tests plant a slip in a schema, and compile code that reads the field.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";

const { options } = ts.parseJsonConfigFileContent(JSON.parse(readFileSync("tsconfig.json", "utf8")), ts.sys, ".");
const SCHEMA = resolve("src/objects/schemas/container.ts");
const READER = resolve("src/objects/validation/handlers.ts");
const host = ts.createCompilerHost(options);
const parsed = new Map<string, ts.SourceFile | undefined>();

function errorsAfter(right: string, wrong: string) {
  const text = readFileSync(SCHEMA, "utf8");
  expect(text).toContain(right);
  const getSourceFile: ts.CompilerHost["getSourceFile"] = (name, version) => {
    if (resolve(name) === SCHEMA) return ts.createSourceFile(name, text.replace(right, wrong), version);
    if (!parsed.has(name)) parsed.set(name, host.getSourceFile(name, version));
    return parsed.get(name);
  };
  const program = ts.createProgram([READER], { ...options, types: [] }, { ...host, getSourceFile });
  return [SCHEMA, READER]
    .flatMap((name) => program.getSemanticDiagnostics(program.getSourceFile(name)))
    .map(({ messageText }) => messageText);
}

it("compiles the schemas as they are", () => {
  expect(errorsAfter("", "")).toEqual([]);
});

it.each([
  ["a misspelt field", "periodSeconds:", "periodSecond:"],
  ["a misspelt field in a group", "postStart preStop", "postStart prestop"],
  ["a misspelt field of a nested struct", "{ seconds:", "{ second:"],
  ["a field of the wrong type", "initialDelaySeconds: omitZero(int32)", "initialDelaySeconds: text"],
  ["a default of the wrong type", "ifZero(int32, 10)", 'ifZero(int32, "10")'],
  ["a default that is none of the choices", '>("HTTP")', '>("http")'],
  ["no default for a field that is taken to be set", "ifZero(texts, [])", "texts"],
  ["a read field passed off as unread", "stopSignal: text", '...unread("stopSignal", text)'],
])("refuses %s", (_, right, wrong) => {
  expect(errorsAfter(right, wrong)).not.toEqual([]);
});
