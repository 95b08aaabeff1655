import { once } from 'node:events';
import { copyFile, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, type RequestListener, type Server } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { quote } from 'shlex';
import { readTextFile } from '../../core/files/text-file.js';
import type { VisiblePages } from '../../runbooks/visible-pages.js';

const MAX_CONNECTIONS = 256;

/** A private folder with what an agent is given: its task, the runbooks, `$BOXSCORE_RUN` and the sockets. No keys. */
export class AgentFolder {
  private readonly servers: Server[] = [];

  private constructor(readonly path: string) {}

  static async with<Result>(
    task: string,
    pages: VisiblePages,
    use: (folder: AgentFolder) => Promise<Result>,
  ): Promise<Result> {
    const folder = new AgentFolder(await mkdtemp(join(tmpdir(), 'boxscore-agent-')));
    try {
      await folder.fill(task, pages);
      return await use(folder);
    } finally {
      pages.onRevealed = undefined;
      for (const server of folder.servers) server.close().closeAllConnections();
      await rm(folder.path, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  /** Serves HTTP on a Unix socket of this name. */
  async serve(socket: string, handler: RequestListener): Promise<void> {
    // An idle connection stays open, since closing it could race with the agent's next call.
    const server = createServer({ keepAliveTimeout: 0 }, handler);
    server.maxConnections = MAX_CONNECTIONS;
    this.servers.push(server);
    await once(server.listen(join(this.path, socket)), 'listening');
  }

  async write(name: string, content: string | Buffer, mode = 0o600): Promise<string> {
    const path = join(this.path, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode });
    return path;
  }

  /** Reads the bytes of a finish file as any file of the user's is read. */
  async decodeFinish(bytes: Buffer): Promise<string | Error> {
    const path = await this.write('received-finish.txt', bytes);
    return readTextFile(path).catch(({ message }: Error) => new Error(message.replace(path, '$$BOXSCORE_FINISH')));
  }

  private async fill(task: string, pages: VisiblePages): Promise<void> {
    await this.write('task.md', task);
    await mkdir(join(this.path, 'runbooks'));
    pages.onRevealed = (name, text) => this.write(`runbooks/${name}.md`, text);
    for (const [name, text] of pages) await pages.onRevealed(name, text);
    await copyFile(new URL('./run.mjs', import.meta.url), join(this.path, 'run.mjs'));
    await this.write('run', `#!/bin/sh\nexec ${quote(process.execPath)} "$0.mjs" "$@"\n`, 0o700);
  }
}
