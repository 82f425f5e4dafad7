/** Enough of an image to read a command by, where it does not matter which shell that has. */
export const ANY_IMAGE = { sh: "dash", shIsGuessed: true, hasOwnPids: true, missingPrograms: [] } as const;
