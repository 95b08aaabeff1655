/** The pages that a player can read now, by name. The page of an alert that it has not been told of would give the fault away. */
export class VisiblePages extends Map<string, string> {
  /** For a player that keeps its own copy of the pages. */
  onRevealed: ((name: string, text: string) => Promise<unknown>) | undefined;

  constructor(
    private readonly all: ReadonlyMap<string, string>,
    hidden: readonly string[] = [],
  ) {
    super([...all].filter(([name]) => !hidden.includes(name)));
  }

  async reveal(name: string): Promise<void> {
    const text = this.all.get(name);
    if (text === undefined) return;
    this.set(name, text);
    await this.onRevealed?.(name, text);
  }
}
