/** A draft that decoding has just made, and may still change. */
export type Mutable<T> = { -readonly [Key in keyof T]: Mutable<T[Key]> };
