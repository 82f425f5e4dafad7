import { digest } from "../objects/digest";
import { imageNameFault, repositoryOf } from "../objects/image-name";
import { getOrCreate } from "../objects/plain";

export interface ImageName {
  /** Why the kubelet cannot parse it, if it cannot. */
  readonly fault: string | undefined;
  /** As a runtime names an image that it has pulled. The digest stands for the name, unless that has one. */
  readonly id: string;
}

function read(image: string): ImageName {
  const [, pinned = `sha256:${digest(image)}`] = image.split("@");
  return { fault: imageNameFault(image), id: `${repositoryOf(image)}@${pinned}` };
}

/** Reads each image's name once, however many containers run it. */
export class ImageNames {
  readonly #known = new Map<string, ImageName>();

  of(image: string): ImageName {
    return getOrCreate(this.#known, image, () => read(image));
  }
}
