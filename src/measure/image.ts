import * as z from "zod";
import { InputError } from "../errors";
import { imageNameFault } from "../objects/image-name";
import { getField, isEqual, isRecord } from "../objects/plain";
import { readYaml } from "../objects/read";
import { lazily, parseSettings } from "../objects/settings";
import { isSignalName, signalNamed } from "../process/signals";
import { fact, together, type Description, type Observations } from "./facts";

const SOURCES = "the output of `docker inspect`, `skopeo inspect --config` or `crane config`";
const IMAGE_ID = /^(sha256:|[\da-f]{12,64}$)/;
const LAST_PORT = 65_535;

interface ImageConfig {
  readonly Entrypoint?: string[] | null;
  readonly Cmd?: string[] | null;
  readonly User?: string | null;
  readonly StopSignal?: string | null;
  readonly ExposedPorts?: Record<string, unknown> | null;
}

const configSchema = lazily((): z.ZodType<ImageConfig> => {
  const [words, text] = [z.array(z.string()).nullish(), z.string().nullish()];
  const ExposedPorts = z.record(z.string(), z.unknown()).nullish();
  return z.object({ Entrypoint: words, Cmd: words, User: text, StopSignal: text, ExposedPorts });
});

export interface Image {
  /** Its first tag or else digest, if the input has one. */
  readonly name: string | undefined;
  readonly config: ImageConfig;
  readonly stopSignal: string | undefined;
}

function whyNoConfig(data: unknown): string {
  if (getField(data, "Layers")) return "this has no `config`: give `skopeo inspect` the flag --config";
  if (getField(data, "schemaVersion")) return "this is an image's manifest: use `crane config`, not `crane manifest`";
  if (getField(data, "apiVersion"))
    return "this is a Kubernetes object: pods go to --pods, and manifests to --manifest";
  return `this has no image configuration: give ${SOURCES}`;
}

function imageIn(data: unknown, filename: string): Image {
  const key = getField(data, "Config") ? "Config" : "config";
  const written = getField(data, key);
  if (!isRecord(written) || written.digest) throw new InputError(filename, whyNoConfig(data));
  const config = parseSettings(configSchema(), written, `${filename}: ${key}`);
  const stopSignal = config.StopSignal ? signalNamed(config.StopSignal) : undefined;
  if (stopSignal && !isSignalName(stopSignal))
    throw new InputError(
      `${filename}: ${key}.StopSignal`,
      `${JSON.stringify(config.StopSignal)} is not a known signal`,
    );
  // The inspection of a container has no tags, but names its image.
  const names = [getField(data, "RepoTags"), getField(data, "RepoDigests"), written.Image].flat();
  const isName = (name: unknown): name is string =>
    typeof name === "string" && !IMAGE_ID.test(name) && !imageNameFault(name);
  return { name: names.find(isName), config, stopSignal };
}

export function readImages(text: string, filename: string): Image[] {
  const images = readYaml(text, filename).flatMap(({ data }) => data);
  if (images.length === 0) throw new InputError(filename, `this holds no image: give ${SOURCES}`);
  return images.map((data) => imageIn(data, filename));
}

/** @param hasArgs Whether the manifest has `args`, if one was given. They replace the image's CMD. */
function commandLine({ Entrypoint, Cmd }: ImageConfig, hasArgs: boolean | undefined): Partial<Observations> {
  // `ENTRYPOINT [""]` clears that of the base image (containerd's spec_opts.go).
  const entrypoint = isEqual(Entrypoint, [""]) ? [] : (Entrypoint ?? []);
  const cmd = Cmd ?? [];
  if (hasArgs) return { facts: [fact("entrypoint", entrypoint, "ENTRYPOINT. The manifest's args replace CMD")] };
  if (cmd.length === 0) return { facts: [fact("entrypoint", entrypoint, "ENTRYPOINT. There is no CMD")] };
  const source = entrypoint.length > 0 ? "ENTRYPOINT, then CMD" : "CMD. There is no ENTRYPOINT";
  const advice =
    hasArgs === false ? "" : `. If the manifest has args, they replace CMD: write ${JSON.stringify(entrypoint)}`;
  return { facts: [fact("entrypoint", [...entrypoint, ...cmd], source + advice)] };
}

function user({ User }: ImageConfig): Partial<Observations> {
  const [name = ""] = (User ?? "").split(":");
  if (!name) return { facts: [fact("imageUser", "root", "There is no USER")] };
  return { facts: [fact("imageUser", /^\d{1,10}$/.test(name) ? Number(name) : name, `USER ${User}`)] };
}

function ports({ ExposedPorts }: ImageConfig): Partial<Observations> {
  const exposed = Object.keys(ExposedPorts ?? {});
  const numberOf = (port: string): number => Number(/^(\d+)(\/tcp)?$/i.exec(port)?.[1]);
  const isTcp = (port: string): boolean => numberOf(port) >= 1 && numberOf(port) <= LAST_PORT;
  const numbers = [...new Set(exposed.filter(isTcp).map(numberOf))].sort((a, b) => a - b);
  const others = exposed.filter((port) => !isTcp(port));
  return {
    facts: numbers.length > 0 ? [fact("ports", numbers, "EXPOSE. Add any other port on which it listens")] : [],
    remarks: others.length > 0 ? [`Left out, because only single TCP ports are used: EXPOSE ${others.join(" ")}.`] : [],
  };
}

/** Any tag, or any digest for an image that is known only by one. */
function anyVersionOf(name: string): string {
  const [tagged = "", digest] = name.split("@");
  const repository = tagged.replace(/:[^/]*$/, "");
  return digest && repository === tagged ? `${repository}@*` : `${repository}:*`;
}

export function describeImage({ name, config, stopSignal }: Image, hasArgs?: boolean): Description {
  const signal = stopSignal ? [fact("stopSignal", stopSignal, `STOPSIGNAL ${config.StopSignal}`)] : [];
  return {
    title: `From the configuration of ${name ? `the image ${name}` : "an image"}.`,
    match: name ? { image: anyVersionOf(name) } : undefined,
    ...together(commandLine(config, hasArgs), user(config), { facts: signal }, ports(config)),
  };
}
