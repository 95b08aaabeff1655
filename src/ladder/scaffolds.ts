import { textScaffold } from '../harness-text/scaffold.js';
import { toolsScaffold } from '../harness-tools/scaffold.js';
import type { Scaffold, ScaffoldName } from '../protocol/scaffold.js';

export const SCAFFOLDS: Record<ScaffoldName, Scaffold> = { text: textScaffold, tools: toolsScaffold };
