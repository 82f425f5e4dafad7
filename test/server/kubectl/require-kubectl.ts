import { spawnSync } from "node:child_process";

export default function requireKubectl() {
  const { error } = spawnSync("kubectl", ["--help"]);
  if (error)
    throw new Error(`These tests need kubectl on the PATH (${error.message}). conda-forge's kubernetes-client has it.`);
}
