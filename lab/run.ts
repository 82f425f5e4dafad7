import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { program } from "commander";
import { LabError, runCommand } from "./error";
import { DEFAULT_VERSION, runScript } from "./script";

async function run(file: string, { kubernetesVersion }: { kubernetesVersion: string }): Promise<void> {
  if (!existsSync(file)) throw new LabError(`there is no file ${file}`);
  if (!/^1\.\d+\.\d+$/.test(kubernetesVersion)) throw new LabError(`give a whole version, such as ${DEFAULT_VERSION}`);
  const { result } = await runScript(pathToFileURL(file), kubernetesVersion);
  if (result !== undefined) console.log(JSON.stringify(result, null, 2));
}

program
  .name("npm run lab:run --")
  .description("Calls a script with the address of a new real cluster, and prints what it returns as JSON.")
  .argument("<script>", "a module whose default export takes { url, token, kubeconfig }")
  .option("--kubernetes-version <version>", "one that lab:setup has installed", DEFAULT_VERSION)
  .action((file: string, options: { kubernetesVersion: string }) => runCommand(() => run(file, options)));
await program.parseAsync();
