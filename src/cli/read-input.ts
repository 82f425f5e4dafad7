import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, normalize, sep } from "node:path";
import { buffer as readStream } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";
import type { InputFile, Omission } from "../analysis/check";
import { InputError } from "../errors";
import { decodeText } from "../objects/text";
import type { Terminal } from "./terminal";

/** What kubectl reads in a folder, and the one name of a kustomization that has no extension. */
const MANIFEST_NAME = /\.(ya?ml|json)$|^Kustomization$/i;

export function nameOf(path: string): string {
  return path === "-" ? "<stdin>" : path;
}

function unreadable(path: string, error: unknown): InputError {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return new InputError(nameOf(path), `cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
}

/** A file's text or, for `-`, the standard input's. */
export async function readText(path: string, { stdin }: Terminal): Promise<string> {
  try {
    return decodeText(path === "-" ? await readStream(stdin) : readFileSync(path));
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** The files under some paths, with those that were passed over or could not be read. */
export class InputFiles {
  readonly files: InputFile[] = [];
  readonly skipped: Omission[] = [];
  readonly errors: Omission[] = [];
  /** Real paths, so that a link that leads back, or a path that is given twice, is read once. */
  readonly #seen = new Set<string>();

  static async of(paths: readonly string[], terminal: Terminal): Promise<InputFiles> {
    const input = new InputFiles();
    for (const path of new Set(paths)) {
      if (path === "-") input.files.push({ name: nameOf(path), text: await readText(path, terminal) });
      else input.#add(path);
    }
    return input;
  }

  /** @param entry Its name in the folder where it was found. */
  #add(path: string, entry?: string): void {
    const file = normalize(path).replaceAll(sep, "/");
    const skip = (message: string): void => void this.skipped.push({ file, message });
    try {
      const stats = statSync(path);
      if (entry && stats.isDirectory()) {
        if (entry.startsWith(".") || entry === "node_modules") return skip("a hidden or vendored folder");
      } else if (entry && !(stats.isFile() && MANIFEST_NAME.test(entry)))
        return skip("not a .yaml, .yml or .json file");

      // A pipe, as from `<(helm template .)`, has no real path.
      const real = stats.isFile() || stats.isDirectory() ? realpathSync(path) : path;
      if (this.#seen.has(real)) return;
      this.#seen.add(real);
      if (stats.isDirectory()) for (const name of readdirSync(path).sort()) this.#add(join(path, name), name);
      else this.files.push({ name: file, text: decodeText(readFileSync(path)), found: entry !== undefined });
    } catch (error) {
      if (entry && !MANIFEST_NAME.test(entry) && (error as NodeJS.ErrnoException).code === "ENOENT")
        return skip("a broken symbolic link");
      this.errors.push({ file, message: unreadable(file, error).message });
    }
  }
}
