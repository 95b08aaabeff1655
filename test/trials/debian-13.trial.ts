import { tryPlainHost } from './plain-host.js';

tryPlainHost('trixie');
