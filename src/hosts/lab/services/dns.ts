import { TIME_SERVERS } from '../network.js';

const HEADER_BYTES = 12;
const TYPE_A = 1;
const NO_SUCH_NAME = 3;
/** A pointer to the question's name, type A, class IN, 300 s to live, and 4 bytes to follow. */
const RECORD_START = Buffer.from('c00c000100010000012c0004', 'hex');

/** Any name that looks like a time server's resolves, so that whichever an operator picks will work. No other does. */
export function answerDns(query: Buffer): Buffer | undefined {
  const nameEnd = query.indexOf(0, HEADER_BYTES);
  if (nameEnd < 0 || query.length < nameEnd + 5) return undefined;
  const exists = /ntp|time|pool/i.test(query.toString('latin1', HEADER_BYTES, nameEnd));
  const addresses = exists && query.readUInt16BE(nameEnd + 1) === TYPE_A ? TIME_SERVERS : [];

  const header = Buffer.alloc(HEADER_BYTES);
  query.copy(header, 0, 0, 2);
  header.writeUInt16BE(0x8180 | (exists ? 0 : NO_SUCH_NAME), 2);
  header.writeUInt16BE(1, 4);
  header.writeUInt16BE(addresses.length, 6);
  const records = addresses.flatMap((address) => [RECORD_START, Buffer.from(address.split('.').map(Number))]);
  return Buffer.concat([header, query.subarray(HEADER_BYTES, nameEnd + 5), ...records]);
}
