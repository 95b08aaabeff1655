import type { FleetMember } from './host.js';

/** One of the user's hosts, as a fleet sees it. */
export interface Machine {
  memoryMib: number;
  /** Where the user's other hosts reach it. */
  address: string;
}

/** The kernel keeps up to this much of a machine's memory out of its total. */
const RESERVED_SHARE = 0.15;

function hasRoomFor({ memoryMib }: Machine, member: FleetMember): boolean {
  return memoryMib >= member.memoryMib * (1 - RESERVED_SHARE);
}

/** Gives each member, in order, a candidate that has room, that `accepts` it, and that has an address of its own. */
export function place<Candidate extends { machine?: Machine }>(
  members: readonly FleetMember[],
  candidates: readonly Candidate[],
  accepts: (candidate: Candidate, member: FleetMember) => boolean = () => true,
): [FleetMember, Candidate][] | undefined {
  const [member, ...others] = members;
  if (!member) return [];
  const fits = (each: FleetMember, candidate: Candidate): boolean =>
    candidate.machine !== undefined && hasRoomFor(candidate.machine, each) && accepts(candidate, each);
  // Only for speed: with many hosts, the search would otherwise meet a hopeless last member many times.
  if (!others.every((other) => candidates.some((candidate) => fits(other, candidate)))) return undefined;
  for (const candidate of candidates.filter((each) => fits(member, each))) {
    const left = candidates.filter(({ machine }) => machine?.address !== candidate.machine?.address);
    const rest = place(others, left, accepts);
    if (rest) return [[member, candidate], ...rest];
  }
  return undefined;
}

/** Why these hosts are too few or too small for the fleet, if they are. */
export function placementShortfall(
  members: readonly FleetMember[],
  hosts: readonly { name: string; machine?: Machine }[],
): string | undefined {
  if (place(members, hosts)) return undefined;
  const needed = members.map(({ role, memoryMib }) => `${role} ${memoryMib} MiB`);
  const found = hosts.flatMap(({ name, machine }) =>
    machine ? `${name} ${machine.memoryMib} MiB at ${machine.address}` : [],
  );
  const addresses = new Set(hosts.flatMap(({ machine }) => machine?.address ?? []));
  const advice = addresses.size < found.length ? '. Give those that share an address a private_address' : '';
  return `On your hosts, it needs ${needed.length} (${needed.join(', ')}), and you have ${found.length} (${found.join(', ')})${advice}`;
}
