const PACKET_BYTES = 48;
const [CLIENT, SERVER] = [3, 4];
const MILLISECONDS_FROM_1900_TO_1970 = 2_208_988_800_000n;

/** Answers as a stratum 2 server whose clock reads `now`, in milliseconds since 1970. */
export function answerNtp(request: Buffer, now: number): Buffer | undefined {
  if (request.length < PACKET_BYTES || (request.readUInt8(0) & 0x07) !== CLIENT) return undefined;
  const reply = Buffer.alloc(PACKET_BYTES);
  reply.writeUInt8((request.readUInt8(0) & 0x38) | SERVER, 0); // the client's version
  reply.writeUInt8(2, 1); // stratum
  reply.writeUInt8(request.readUInt8(2), 2); // poll interval
  reply.writeInt8(-10, 3); // precision: a millisecond
  reply.writeUInt32BE(0x100, 4); // root delay: 4 ms
  reply.writeUInt32BE(0x100, 8); // root dispersion
  reply.set([192, 0, 2, 1], 12); // our own source
  reply.writeBigUInt64BE(timestamp(now - 16_000), 16); // last set
  request.copy(reply, 24, 40, 48); // the client's send time
  reply.writeBigUInt64BE(timestamp(now), 32); // received
  reply.writeBigUInt64BE(timestamp(now), 40); // sent
  return reply;
}

function timestamp(milliseconds: number): bigint {
  return BigInt.asUintN(64, ((BigInt(milliseconds) + MILLISECONDS_FROM_1900_TO_1970) << 32n) / 1000n);
}
