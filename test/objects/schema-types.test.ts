// The compiler holds each schema to its type. These tests plant a slip in one or the other, and compile.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";

const { options } = ts.parseJsonConfigFileContent(JSON.parse(readFileSync("tsconfig.json", "utf8")), ts.sys, ".");
const host = ts.createCompilerHost(options);
const parsed = new Map<string, ts.SourceFile | undefined>();

function errorsInSchemas(file: string, right: string, wrong: string) {
  const changed = resolve(`src/objects/${file}.ts`);
  const text = readFileSync(changed, "utf8");
  expect(text).toContain(right);
  const getSourceFile: ts.CompilerHost["getSourceFile"] = (name, version) => {
    if (resolve(name) === changed) return ts.createSourceFile(name, text.replace(right, wrong), version);
    if (!parsed.has(name)) parsed.set(name, host.getSourceFile(name, version));
    return parsed.get(name);
  };
  const schemas = resolve(`src/objects/schemas/${basename(file)}.ts`);
  const program = ts.createProgram([schemas], { ...options, types: [] }, { ...host, getSourceFile });
  return program.getSemanticDiagnostics(program.getSourceFile(schemas)).map(({ messageText }) => messageText);
}

it.each(["container", "pod", "workloads"])("compiles the %s schemas as they are", (name) => {
  expect(errorsInSchemas(`schemas/${name}`, "", "")).toEqual([]);
});

it.each([
  ["a misspelt field", "schemas/container", "periodSeconds:", "periodSecond:"],
  ["a misspelt field in a group", "schemas/container", " livenessProbe ", " livenesProbe "],
  ["a field too many in a group", "schemas/container", '"command args"', '"command args flags"'],
  ["a misspelt field of a nested struct", "schemas/pod", "tolerationSeconds:", "tolerateSeconds:"],
  ["a misspelt field of a status", "schemas/workloads", "numberReady", "numberRedy"],
  ["a field of the wrong type", "schemas/pod", "priority: int32", "priority: text"],
  ["a default of the wrong type", "schemas/container", "ifZero(int32, 10)", 'ifZero(int32, "10")'],
  ["no default for a required field", "schemas/container", "ifZero(int32, 10)", "int32"],
  ["a read field passed off as unread", "schemas/pod", "priority: int32", '...unread("priority", int32)'],
  [
    "a struct that lacks a field",
    "schemas/container",
    "postStart: hook",
    "postStart: struct<Pick<k8s.LifecycleHandler, 'exec'>>({ exec })",
  ],
  ["a misspelt field of a type", "types/container", "readonly stdin?", "readonly stdIn?"],
  ["a field added to a type", "types/workloads", "readonly paused?", "readonly held?: boolean; readonly paused?"],
  [
    "a field added to a kind",
    "types/pod",
    "readonly status: PodStatus;",
    "readonly status: PodStatus; readonly extra?: string;",
  ],
  ["a field taken from a type", "types/pod", "readonly runtimeClassName?: string;", ""],
])("refuses %s", (_, file, right, wrong) => {
  expect(errorsInSchemas(file, right, wrong)).not.toEqual([]);
});
