/** Something for the user to put right. The commands print its message with no stack. */
export class LabError extends Error {
  override name = "LabError";
}

export async function runCommand(main: () => Promise<void> | void): Promise<void> {
  try {
    await main();
  } catch (error) {
    if (!(error instanceof LabError)) throw error;
    console.error(`lab: ${error.message}`);
    process.exitCode = 1;
  }
}
