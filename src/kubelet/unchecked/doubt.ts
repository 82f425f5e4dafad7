/** The last part of a note's id, and its message. */
export type Doubt = readonly [part: string, message: string];
