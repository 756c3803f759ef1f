/**
 * Task leases kept in git refs: pure rules, with the probe itself in `worklanes/node`.
 *
 * @packageDocumentation
 */
export {
  isLeaseExpired,
  leaseSchema,
  parseLease,
  type Lease,
  type LeaseCode,
  type LeasePhase,
  type ParsedLease,
} from './lease.js';
export { probeJson, type InFlight, type ProbeDiagnostic, type TaskProbe } from './probe.js';
export {
  inFlightClassOf,
  inFlightLoadOf,
  isBlockedPreflight,
  isResumeCandidate,
  type InFlightCaps,
  type InFlightClass,
  type InFlightLoad,
  type TaskFacts,
} from './rules.js';
export {
  parseTaskFile,
  parseTaskStatus,
  taskStatusSchema,
  type TaskFile,
  type TaskStatus,
} from './task-status.js';
