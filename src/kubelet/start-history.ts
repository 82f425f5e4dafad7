import type { Container, ContainerState } from "../objects/types";
import type { BackOff } from "./back-off";

/** Why a container is waiting. */
export type Waiting = NonNullable<ContainerState["waiting"]>;

export interface ContainerStarts {
  /** Why the last try failed. Status shows it one sync later. */
  failure?: Waiting;
  /** It holds only while the container has this image and, from 1.34, these resources. */
  crashBackOff?: BackOff & { readonly container: Container };
  pullBackOff?: BackOff & { readonly image: string; readonly error: string };
}

/** What the kubelet remembers of its tries to start a pod's containers. For most pods that is nothing. */
export class StartHistory {
  #byContainer: Map<string, ContainerStarts> | undefined;

  of(container: string): Readonly<ContainerStarts> {
    return this.#byContainer?.get(container) ?? {};
  }

  update(container: string, changes: ContainerStarts): void {
    this.#byContainer ??= new Map();
    this.#byContainer.set(container, { ...this.of(container), ...changes });
  }
}
