// Fields that can keep a real pod from starting, for reasons that lie in a node, a driver or a file.
import { allContainers } from "../../objects/pod";
import type { PodContext } from "../context";
import { containerDoubts } from "./container";
import type { Doubt } from "./doubt";
import { podDoubts } from "./pod";
import { mountDoubts, volumeDoubts } from "./volumes";

/** Makes an `unchecked` note for each of them that the pod uses. */
export function noteUnchecked(context: PodContext): void {
  const { sandbox } = context;
  const note = ([part, message]: Doubt, container?: string): void =>
    sandbox.assume("unchecked", container ? { container, part } : { part }, () => ({ message }));

  for (const doubt of [...podDoubts(context), ...volumeDoubts(context)]) note(doubt);
  for (const container of allContainers(sandbox.pod.spec))
    for (const doubt of [...containerDoubts(context, container), ...mountDoubts(context, container)])
      note(doubt, container.name);
}
