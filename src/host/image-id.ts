import { repositoryOf } from "../objects/image-name";
import type { Container } from "../objects/types";
import { digest } from "./sandbox";

/** Replicas share their frozen containers, and so the text. */
const known = new WeakMap<Container, string>();

/** As a runtime names an image that it has pulled. The digest stands for the image's name, unless that has one. */
export function imageIdOf(container: Container): string {
  let id = known.get(container);
  if (id === undefined) {
    const { image } = container;
    const [, pinned = `sha256:${digest(image)}`] = image.split("@");
    known.set(container, (id = `${repositoryOf(image)}@${pinned}`));
  }
  return id;
}
