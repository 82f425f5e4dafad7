// The tutorial shows two manifests and two failures. `npm run update` writes the current ones into it.
import { readFileSync } from "node:fs";
import { Simulation, type Behavior } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, it } from "vitest";

const manifest = readFileSync("examples/manifests/web.yaml", "utf8");
const fixedManifest = readFileSync("examples/manifests/web-startup-probe.yaml", "utf8");

/** The message with which the tutorial's first test fails, given these behaviours instead of its own. */
function failureWith(...behaviors: Behavior[]) {
  const sim = new Simulation({ kubernetesVersion: "1.34" });
  sim.behave(...behaviors);
  sim.apply(manifest);
  try {
    expect(sim.pod("web")).toBecomeReadyWithin("1m");
  } catch (error) {
    return (error as Error).message;
  }
  throw new Error("The tutorial says that this test fails, but it passed.");
}

it("docs/tutorial.md shows the current manifests and failures", async () => {
  const tooSlow = failureWith({ listensAfter: "45s", onSigterm: { exitAfter: "1s" } });
  const [firstParagraphOfUndeclared] = failureWith().split("\n\n");
  const blocks = [manifest, tooSlow, fixedManifest, firstParagraphOfUndeclared];

  const page = readFileSync("docs/tutorial.md", "utf8").replace(
    /^```(yaml|text)\n.*?^```/gms,
    (_, language: string) => `\`\`\`${language}\n${blocks.shift()?.trimEnd()}\n\`\`\``,
  );
  expect(blocks).toEqual([]);
  await expect(page).toMatchFileSnapshot("../../docs/tutorial.md");
});
