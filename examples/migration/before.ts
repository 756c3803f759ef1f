export { kanbanStatus } from './before/kanban-status.js';
export { route } from './before/runtime-bridge.js';
export { launchPlan } from './before/workflow.js';
export { overridesRejection } from './before/review-arbiter.js';
export { describeTask } from './before/task-script.js';
export { notReadyToMerge } from './before/merge-validation.js';
export { recoveryMoves } from './before/recovery.js';
