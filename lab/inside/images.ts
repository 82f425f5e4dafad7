import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { APP, UTILITIES } from "../commands";
import { everyContainerIn } from "../containers";
import { imageFor, nameOfImage, type Image } from "../images";
import type { Scenario } from "../scenario";
import { BUSYBOX } from "../tools";
import { run, shell, WORK } from "./system";

export const PAUSE_IMAGE = "localhost/pause:1";
const ID_OF_NAMED_USER = 1000;

/** An image as `docker save` would write it. */
export interface Archive {
  name: string;
  file: string;
}

function copyInto(root: string, source: string, target: string = source): void {
  mkdirSync(dirname(join(root, target)), { recursive: true });
  copyFileSync(source, join(root, target));
}

/** This machine's own dash and coreutils, with their libraries. */
async function addDebianUtilities(root: string): Promise<void> {
  for (const name of UTILITIES) {
    const program = `/bin/${name === "sh" ? "dash" : name}`;
    copyInto(root, program, `/bin/${name}`);
    const { stdout } = await run("ldd", [program]);
    for (const library of stdout.match(/\/\S+/g) ?? []) copyInto(root, library);
  }
}

function addBusybox(root: string): void {
  copyInto(root, BUSYBOX, "/bin/busybox");
  for (const name of UTILITIES) symlinkSync("busybox", join(root, "bin", name));
}

async function writeFiles(root: string, image: Image): Promise<void> {
  copyInto(root, `${WORK}/puppet`, "/puppet");
  // Where the puppet uses disk, as any user.
  mkdirSync(join(root, "scratch"));
  chmodSync(join(root, "scratch"), 0o1777);
  if (image.user && !/^\d+$/.test(image.user)) {
    mkdirSync(join(root, "etc"));
    writeFileSync(join(root, "etc/passwd"), `${image.user}:x:${ID_OF_NAMED_USER}:${ID_OF_NAMED_USER}::/:/puppet\n`);
  }
  if (!image.shell) return;
  if (image.shell === "busybox") addBusybox(root);
  else await addDebianUtilities(root);
  symlinkSync("/puppet", join(root, "bin", APP));
  mkdirSync(join(root, "usr"), { recursive: true });
  symlinkSync("/bin", join(root, "usr/bin"));
  mkdirSync(join(root, "tmp"));
  chmodSync(join(root, "tmp"), 0o1777);
}

export async function buildImage(name: string, image: Image): Promise<Archive> {
  const folder = mkdtempSync(`${WORK}/image-`);
  await writeFiles(`${folder}/root`, image);
  await shell(`tar -C ${folder}/root -cf ${folder}/layer.tar .`);
  const layer = readFileSync(`${folder}/layer.tar`);
  const config = {
    architecture: "amd64",
    os: "linux",
    config: {
      Entrypoint: ["/puppet", "pause"],
      Env: ["PATH=/bin"],
      User: image.user,
      StopSignal: image.stopSignal,
      Labels: { name },
    },
    rootfs: { type: "layers", diff_ids: [`sha256:${createHash("sha256").update(layer).digest("hex")}`] },
  };
  const manifest = [{ Config: "config.json", RepoTags: [name], Layers: ["layer.tar"] }];
  writeFileSync(`${folder}/config.json`, JSON.stringify(config));
  writeFileSync(`${folder}/manifest.json`, JSON.stringify(manifest));
  await shell(`tar -C ${folder} -cf ${folder}/image.tar layer.tar config.json manifest.json`);
  return { name, file: `${folder}/image.tar` };
}

/** Builds the sandbox's image, and each one that the scenarios' containers need. */
export async function buildImages(scenarios: Scenario[]): Promise<Archive[]> {
  const images = new Map<string, Image>([[PAUSE_IMAGE, {}]]);
  for (const { container, behavior } of scenarios.flatMap(everyContainerIn)) {
    const image = imageFor(container, behavior);
    images.set(nameOfImage(image), image);
  }
  return Promise.all([...images].map(([name, image]) => buildImage(name, image)));
}
