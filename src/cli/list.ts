import type { Command } from 'commander';

export function addList(program: Command): void {
  program.command('list').description('show the scenarios and faults').option('--json', 'print JSON').action(list);
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const { loadCatalog } = await import('../scenarios/catalog.js');
  const { print } = await import('./output.js');
  const catalog = await loadCatalog();
  const faults = [...catalog.faults.values()].map(({ id, title }) => ({ id, title }));
  const scenarios = [...catalog.scenarios.values()].map(({ id, tier, title, faults }) => ({
    id,
    tier,
    title,
    faults: faults.map((fault) => fault.id),
  }));
  if (json) {
    process.stdout.write(`${JSON.stringify({ faults, scenarios }, null, 2)}\n`);
    return;
  }
  print([
    {
      kind: 'table',
      columns: [{ title: 'Scenario' }, { title: 'Tier' }, { title: 'Faults' }],
      rows: scenarios.map(({ id, tier, faults }) => [id, tier, faults.join(', ')]),
    },
    {
      kind: 'table',
      columns: [{ title: 'Fault' }, { title: 'What is wrong' }],
      rows: faults.map(({ id, title }) => [id, title]),
    },
  ]);
}
