import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { program } from "commander";
import { LabError, runCommand } from "./error";
import { kubernetesFolder, TOOLS, UNPACKED } from "./tools";

const TO_INSTALL =
  "gcc libc6-dev dbus iproute2 iptables libdevmapper1.02.1 libgpgme11 libseccomp2 python3-dbus python3-gi";
const TO_UNPACK = "containerd runc etcd-server containernetworking-plugins conmon skopeo busybox-static";

function run(command: string, args: string[], cwd?: string): void {
  const { error, status } = spawnSync(command, args, { cwd, stdio: "inherit" });
  if (error) throw new LabError(`setup needs ${command} on the PATH`);
  if (status !== 0) throw new LabError(`${command} ${args.join(" ")} failed`);
}

function setUp(versions: string[]): void {
  const vague = versions.find((version) => !/^1\.\d+\.\d+$/.test(version));
  if (vague) throw new LabError(`${vague} is not a full version, such as 1.34.3`);
  if (process.getuid?.() !== 0) throw new LabError("setup needs root");

  const packages = join(TOOLS, "debs");
  mkdirSync(packages, { recursive: true });
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-y", "-qq", ...TO_INSTALL.split(" ")]);
  run("apt-get", ["download", "-qq", ...TO_UNPACK.split(" ")], packages);
  for (const file of readdirSync(packages)) run("dpkg", ["-x", file, UNPACKED], packages);

  for (const version of versions.filter((one) => !existsSync(kubernetesFolder(one)))) {
    const wanted = [`kubernetes-server=${version}`, `kubernetes-client=${version}`];
    run("micromamba", ["create", "-q", "-y", "-p", kubernetesFolder(version), "-c", "conda-forge", ...wanted]);
  }
  console.log(`lab: ready in ${TOOLS}`);
}

program
  .name("npm run lab:setup --")
  .description("Installs the lab's programs from Debian and conda-forge, into $LAB_TOOLS or ~/.cache/kubelet-lab.")
  .argument("[versions...]", "of Kubernetes", ["1.34.3"])
  .action((versions: string[]) => runCommand(() => setUp(versions)));
await program.parseAsync();
