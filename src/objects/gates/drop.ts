/** Removes a field, if it is there, and notes its path. */
export type Drop = <T extends object>(owner: T | undefined, path: string, field: keyof T & string) => void;
