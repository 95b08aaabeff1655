import fc from 'fast-check';
import { expect, it } from 'vitest';
import { answerFrame } from '../../../../src/hosts/lab/services/ethernet.js';

const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const PAYLOAD = 42;

function udp(address: number[], port: number, payload: Buffer) {
  const headers = hex(
    '52550a000302 525400123401 0800 4500 0000 0000 4000 4011 0000 0a00030f 00000000 c000 0000 0000 0000',
  );
  headers.writeUInt16BE(28 + payload.length, 16);
  headers.set(address, 30);
  headers.writeUInt16BE(port, 36);
  headers.writeUInt16BE(8 + payload.length, 38);
  return Buffer.concat([headers, payload]);
}

function query(name: string, type: number) {
  const labels = name.split('.').map((label) => Buffer.from(String.fromCharCode(label.length) + label));
  return udp(
    [10, 0, 3, 2],
    53,
    Buffer.concat([hex('beef 0100 0001 0000 0000 0000'), ...labels, Buffer.of(0, 0, type, 0, 1)]),
  );
}

const timeRequest = (address: number[]) => udp(address, 123, Buffer.concat([Buffer.of(0x23), Buffer.alloc(47, 7)]));

it.each([
  ['2.debian.pool.ntp.org', 1, 0, 4],
  ['2.debian.pool.ntp.org', 28, 0, 0],
  ['example.test', 1, 3, 0],
])('answers %s, type %i, with code %i and %i addresses', (name, type, code, count) => {
  const reply = answerFrame(query(name, type), 0)?.subarray(PAYLOAD);
  expect([reply?.readUInt16BE(0), reply?.readUInt8(3), reply?.readUInt16BE(6)]).toEqual([0xbeef, 0x80 + code, count]);
});

it("tells the controller's time, and echoes the client's", () => {
  const reply = answerFrame(timeRequest([10, 0, 3, 11]), 1500)?.subarray(PAYLOAD);
  expect(reply?.toString('hex', 24, 48)).toBe(`${'07'.repeat(8)}${'83aa7e8180000000'.repeat(2)}`);
});

it('answers for no address but its own', () => {
  expect(answerFrame(timeRequest([192, 0, 2, 1]), 0)).toBeUndefined();
});

it('survives any damage to a frame, since the guest can send what it likes', () => {
  const frames = fc.constantFrom(query('time.test', 1), timeRequest([10, 0, 3, 11]));
  const damage = fc.array(fc.tuple(fc.nat(70), fc.nat(255)), { maxLength: 4 });
  fc.assert(
    fc.property(frames, damage, fc.nat(120), (frame, edits, length) => {
      const damaged = Buffer.from(frame.subarray(0, length));
      for (const [at, byte] of edits) damaged[at] = byte;
      expect(() => answerFrame(damaged, 0)).not.toThrow();
    }),
    { seed: 1, numRuns: 3000 },
  );
});
