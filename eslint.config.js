import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

// A folder of src/ imports only from those before it.
const LAYERS = [
  "clock",
  "versions",
  "objects",
  "trace",
  "apiserver",
  "process",
  "runtime",
  "host",
  "kubelet",
  "controllers",
  "traffic",
  "dependencies",
  "kubectl",
  "simulation",
  "render",
  "analysis",
  "vitest",
  "measure",
  "server",
  "cli",
];
// These deal with real processes, sockets and time. The rest also runs in browsers.
const NODE_ONLY = ["measure", "server", "cli"];
// Controllers see only the API.
const ALSO_HIDDEN = { controllers: ["process", "runtime", "host", "kubelet"] };

const layerRules = LAYERS.slice(0, -1).map((layer, index) => {
  const hidden = [...LAYERS.slice(index + 1), ...(ALSO_HIDDEN[layer] ?? [])];
  const patterns = [
    { regex: `^(\\.\\./)+(${hidden.join("|")})/`, message: `${layer}/ may import only from the layers before it.` },
  ];
  if (!NODE_ONLY.includes(layer)) {
    patterns.push({ regex: "^node:", message: `${layer}/ may not use Node's modules: it also runs in browsers.` });
  }
  return { files: [`src/${layer}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
});

export default defineConfig(
  { ignores: ["dist", "coverage", "**/node_modules", "**/.generated"] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: globals.node } },
  { ignores: ["src/**", "lab/**"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
  {
    files: ["src/**", "lab/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["src/**"],
    ignores: NODE_ONLY.map((layer) => `src/${layer}/**`),
    rules: {
      "no-restricted-globals": ["error", "setTimeout", "setInterval", "queueMicrotask", "performance", "process"],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now" },
        { object: "Math", property: "random" },
      ],
    },
  },
  {
    files: ["src/**"],
    ignores: ["src/objects/yaml-tags.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "AssignmentExpression[left.type='MemberExpression'] > ArrowFunctionExpression.right",
          message:
            "Name the function first. V8 takes one that is assigned to a property to be long-lived, and so keeps its whole simulation until a full collection.",
        },
      ],
    },
  },
  {
    // An interface gives a derived type a name that hovers and errors show.
    files: ["src/objects/schemas/**"],
    rules: { "@typescript-eslint/no-empty-object-type": ["error", { allowInterfaces: "with-single-extends" }] },
  },
  layerRules,
);
