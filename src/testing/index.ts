/**
 * Missions in a given state, for tests. They need no disk, clock or git.
 *
 * @packageDocumentation
 */
export type { TestMissionOptions, TestWorkPackage, TestWorkPackages } from './description.js';
export { testMission, testMissionFiles } from './test-mission.js';
