/** Why a keystroke aborts earlier work. A bare `abort()` makes a new error, with a stack trace, several times a key. */
export const SUPERSEDED = new DOMException("Later work took its place", "AbortError");
