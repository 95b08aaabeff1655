export const EXIT = { done: 0, unmet: 1, usage: 2, incomplete: 3 } as const;
