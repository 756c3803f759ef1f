export { kanbanStatus } from './after/kanban-status.js';
export { route } from './after/runtime-bridge.js';
export { launchPlan } from './after/workflow.js';
export { overridesRejection } from './after/review-arbiter.js';
export { describeTask } from './after/task-script.js';
export { notReadyToMerge } from './after/merge-validation.js';
export { recoveryMoves } from './after/recovery.js';
