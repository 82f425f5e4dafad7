import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { missingControllers } from "./cgroups";
import { LabError } from "./error";
import type { Settings } from "./scenario";

export const TOOLS = resolve(process.env.LAB_TOOLS ?? join(homedir(), ".cache/kubelet-lab"));
/** Debian's packages are unpacked here rather than installed, so that no service starts on the machine. */
export const UNPACKED = join(TOOLS, "root");
export const CNI_PLUGINS = join(UNPACKED, "usr/lib/cni");
export const BUSYBOX = join(UNPACKED, "bin/busybox");
/** Debian's own, which sees the python3-dbus package. */
export const PYTHON = "/usr/bin/python3";

export const kubernetesFolder = (version: string): string => join(TOOLS, `k${version}`);
export const labProgram = (file: string): string => fileURLToPath(new URL(`programs/${file}`, import.meta.url));

/** Where the lab finds its programs. A folder of another runtime's programs comes first. */
export function searchPath({ kubernetesVersion }: Settings, runtimeBin?: string): string[] {
  const ours = [
    join(kubernetesFolder(kubernetesVersion), "bin"),
    join(UNPACKED, "usr/bin"),
    join(UNPACKED, "usr/sbin"),
  ];
  return [...(runtimeBin ? [resolve(runtimeBin)] : []), ...ours, "/usr/sbin", "/usr/bin", "/sbin", "/bin"];
}

const locate = (program: string, path: string[]): string | undefined =>
  path.map((folder) => join(folder, program)).find(existsSync);

function* missingFor(settings: Settings, path: string[]): Iterable<string> {
  if (process.platform !== "linux" || process.arch !== "x64") yield "Linux on x86-64";
  if (process.getuid?.() !== 0) yield "root";
  else if (spawnSync("unshare", ["--net", "--mount", "--cgroup", "true"]).status !== 0)
    yield "the right to make namespaces";
  const controllers = missingControllers();
  if (controllers.length > 0) yield `cgroup v1 hierarchies: ${controllers.join(", ")}`;

  const setup = `run npm run lab:setup -- ${settings.kubernetesVersion}`;
  if (!existsSync(kubernetesFolder(settings.kubernetesVersion)))
    yield `Kubernetes ${settings.kubernetesVersion}: ${setup}`;
  const programs = ["gcc", "tar", "ip", "iptables", "dbus-daemon", "etcd", "runc", "containerd"];
  const absent = programs.filter((program) => !locate(program, path));
  if (!existsSync(CNI_PLUGINS)) absent.push("the CNI plugins");
  if (!existsSync(BUSYBOX)) absent.push("busybox");
  if (spawnSync(PYTHON, ["-c", "import dbus, gi"]).status !== 0) absent.push("python3-dbus", "python3-gi");
  if (absent.length > 0) yield `${absent.join(", ")}: ${setup}`;
  if (settings.runtime.name === "cri-o" && !locate("crio", path)) yield "crio: name its folder with --runtime-bin";
}

/** Says what this machine lacks for such a cluster, or else names the programs that will run. */
export function checkMachine(settings: Settings, path: string[]): string {
  const missing = [...missingFor(settings, path)];
  if (missing.length > 0) throw new LabError(["this machine lacks:", ...missing].join("\n  "));

  const { name, version: wanted } = settings.runtime;
  const [title, program] = name === "cri-o" ? ["CRI-O", "crio"] : ["containerd", "containerd"];
  const banner = execFileSync(program, ["--version"], { encoding: "utf8", env: { PATH: path.join(":") } });
  const [version] = /\d+\.\d+\.\d+/.exec(banner) ?? [];
  if (wanted && !`${version}.`.startsWith(`${wanted}.`))
    throw new LabError(`the scenario wants ${title} ${wanted}, not ${version}: name its folder with --runtime-bin`);
  return `Kubernetes ${settings.kubernetesVersion}, ${title} ${version}`;
}
