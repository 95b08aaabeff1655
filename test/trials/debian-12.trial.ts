import { tryPlainHost } from './plain-host.js';

tryPlainHost('bookworm');
